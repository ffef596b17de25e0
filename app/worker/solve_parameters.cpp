#include "worker/solve_parameters.hpp"

#include "core/read_text.hpp"
#include "worker/compile.hpp"
#include "worker/process.hpp"
#include "worker/symbols.hpp"

namespace lumascope::worker {

// The name of a C function says nothing of its types. So the file is built once more, followed by
// child/solve_type.hpp, whose one function has them all in its C++ name.
std::vector<std::string> solve_parameters(const KernelSpec& spec, const DeviceInfo& device,
                                          const std::stop_token& stop) {
  KernelSpec followed = spec;
  std::vector<std::string>& flags = followed.options.compiler_flags;
  flags.insert(flags.end(), {"-w", "-include", std::filesystem::absolute(spec.source)});
  std::string library;
  try {
    Paths unused;
    library = read_text(compile(followed, support_folder() / "solve_type.hpp", Target::library,
                                device, stop, unused));
  } catch (const KernelError&) {
    return {};
  }
  const std::size_t symbol = library.find("_Z20lumascope_solve_type");
  if (symbol == std::string::npos) return {};
  // "lumascope_solve_type(void (*)(float const*, float*, int, int))"
  const std::string declared = demangle(&library[symbol]);
  std::vector<std::string> types;
  for (const auto type : std::views::split(parameter_list(declared), ','))
    types.emplace_back(trim({type.begin(), type.end()}));
  return types;
}

}  // namespace lumascope::worker
