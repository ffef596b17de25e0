#pragma once

#include <cstdio>
#include <memory>

namespace lumascope {

template <auto Release>
struct Releaser {
  void operator()(auto* handle) const { Release(handle); }
};

/// Owns a C library's handle, which `Release` ends.
template <class T, auto Release>
using Owner = std::unique_ptr<T, Releaser<Release>>;

using Stream = Owner<std::FILE, std::fclose>;

}  // namespace lumascope
