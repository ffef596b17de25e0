#pragma once

// The two ways in which DLPack describes a framework's array.

#include <nanobind/ndarray.h>

#include "array.hpp"

namespace lumascope::python {

/// Of an array that came as a capsule. `name` is for errors.
Array describe(const nanobind::ndarray<nanobind::ro>& shared, const char* name);

/// The same through the table of functions that a framework offers as `__dlpack_c_exchange_api__`.
/// That is several times as quick, since nothing is allocated. It does not keep the memory alive.
Array describe(const nanobind::capsule& exchange, nanobind::handle array, const char* name);

}  // namespace lumascope::python
