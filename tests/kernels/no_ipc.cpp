// Preloaded, it makes the CUDA driver refuse the call that REFUSED_CALL names, as WSL2's may. The
// runtime finds cuGetProcAddress by dlsym, and every other function through that.

#include <dlfcn.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>

namespace {

using Lookup = int(const char* name, void** function, int version, std::uint64_t flags,
                   void* status);
Lookup* drivers_lookup = nullptr;

int refuse() {
  constexpr int kNotSupported = 801;
  return kNotSupported;
}

int lookup(const char* name, void** function, int version, std::uint64_t flags, void* status) {
  const int result = drivers_lookup(name, function, version, flags, status);
  const char* refused = std::getenv("REFUSED_CALL");
  if (refused != nullptr && std::strcmp(name, refused) == 0)
    *function = reinterpret_cast<void*>(refuse);
  if (std::strcmp(name, "cuGetProcAddress") == 0 && version >= 12000)
    *function = reinterpret_cast<void*>(lookup);
  return result;
}

}  // namespace

extern "C" void* dlsym(void* handle, const char* name) noexcept {
  const auto real = reinterpret_cast<decltype(&dlsym)>(dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.2.5"));
  void* found = real(handle, name);
  if (found == nullptr || std::strcmp(name, "cuGetProcAddress_v2") != 0) return found;
  drivers_lookup = reinterpret_cast<Lookup*>(found);
  return reinterpret_cast<void*>(lookup);
}
