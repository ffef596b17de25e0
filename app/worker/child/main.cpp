// worker serve ORDINAL      runs a compiled kernel for the program
// worker supervise COMMAND  runs a compiler, and ends it if the program dies

#include <dlfcn.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

#include "worker/child/api.hpp"

namespace {

/// The user's own has pointers to the samples' types, which are passed in just the same way.
void (*solve)(const void* input, void* output, int width, int height) = nullptr;
/// From prelude.cuh; a .cpp kernel has none.
const char* (*launch_error)() = nullptr;

void load(const char* file, const LumascopeFormats* formats) {
  void* library = dlopen(file, RTLD_NOW);
  if (library == nullptr) return lumascope_fail(dlerror());
  solve = reinterpret_cast<decltype(solve)>(dlsym(library, "solve"));
  launch_error = reinterpret_cast<decltype(launch_error)>(dlsym(library, "lumascope_launch_error"));
  if (solve == nullptr) {
    const std::string advice = std::string("it must export extern \"C\" void solve(const ") +
                               formats->input.c_type + "* rgb, " + formats->output.c_type +
                               "* gray, int width, int height)";
    lumascope_fail(advice.c_str());
  }
}

void launch(const void* input, void* output, int width, int height) {
  solve(input, output, width, height);
  if (const char* error = launch_error == nullptr ? nullptr : launch_error()) lumascope_fail(error);
}

int supervise(char** command) {
  lumascope_die_with_parent();
  pid_t child = 0;
  if (const int error = posix_spawn(&child, command[0], nullptr, nullptr, command, environ)) {
    std::fprintf(stderr, "%s: %s\n", command[0], std::strerror(error));
    return EXIT_FAILURE;
  }
  int status = 0;
  return waitpid(child, &status, 0) == child && status == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace

int main(int argc, char** argv) {
  // The worker ends its whole process group, which must therefore be its own.
  if (argc < 3 || getpgrp() != getpid()) {
    std::fputs("This is a part of lumascope, which starts it by itself.\n", stderr);
    return EXIT_FAILURE;
  }
  if (std::strcmp(argv[1], "supervise") == 0) return supervise(argv + 2);
  // What a kernel prints should show even if it then crashes.
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  const LumascopeKernel kernel{load,
                               [](const LumascopeFormats* /*formats*/, int /*guard_bytes*/) {},
                               launch, [] { return lumascope_in_output; }};
  lumascope_serve(static_cast<int>(std::strtol(argv[2], nullptr, 10)), &kernel);
  return EXIT_SUCCESS;
}
