#pragma once

#include "backend/open.hpp"
#include "gfx/adapter.hpp"
#include "interop/transport.hpp"

namespace lumascope {

/// Who computes, who draws, and how pictures pass between them.
struct Route {
  DeviceInfo device;
  gfx::Adapter adapter;
  TransportKind transport = TransportKind::staged;
  std::string why_not_better;  ///< Empty for zero-copy.
  bool may_fall_back = false;
};

/// The best route there is. A forced transport never falls back: it throws DeviceError.
Route choose_route(const Candidates& candidates, std::vector<gfx::Adapter> adapters,
                   TransportKind wanted);

/// "NVIDIA H100 · cuda · zero-copy".
std::string to_string(const Route& route);

}  // namespace lumascope
