#pragma once

#include "interop/route.hpp"

namespace lumascope {

/// The two ends of a route, opened. The instance must outlive this.
struct Devices {
  Devices(const gfx::Instance& instance, Route chosen, bool presents)
      : route(std::move(chosen)),
        gpu(instance, route.adapter, {presents, route.transport == TransportKind::zero_copy}),
        backend(open_backend(route.device)) {}

  Route route;
  gfx::Gpu gpu;
  std::unique_ptr<Backend> backend;
};

}  // namespace lumascope
