// lumascope._native: reads arrays through DLPack, and hands them to the CPU or GPU kernel.
// lumascope/_native.pyi describes it. The frameworks' own business is left to the Python half.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>

#include <stdexcept>
#include <string>

#include "conversion.hpp"
#include "core/version.hpp"
#include "core/weights.hpp"
#include "on_cpu.hpp"
#include "on_gpu.hpp"

namespace nb = nanobind;

namespace lumascope::python {
namespace {

using Readable = nb::ndarray<nb::ro>;
using Writable = nb::ndarray<>;

SampleType sample_type_of(nb::dlpack::dtype type, const char* name) {
  using Code = nb::dlpack::dtype_code;
  const auto is = [type](Code code, std::uint8_t bits) {
    return type == nb::dlpack::dtype{static_cast<std::uint8_t>(code), bits, 1};
  };
  if (is(Code::UInt, 8)) return SampleType::u8;
  if (is(Code::UInt, 16)) return SampleType::u16;
  if (is(Code::Float, 16)) return SampleType::f16;
  if (is(Code::Bfloat, 16)) return SampleType::bf16;
  if (is(Code::Float, 32)) return SampleType::f32;
  throw nb::type_error((std::string(name) + " has a dtype that the kernels lack").c_str());
}

int device_of(const Readable& array, const char* name) {
  switch (array.device_type()) {
    case nb::device::cpu::value:
    case nb::device::cuda_host::value: return Array::kHost;
    case nb::device::cuda::value:
    case nb::device::cuda_managed::value: return array.device_id();
    default: throw std::invalid_argument(std::string(name) + " must be on the CPU or a CUDA GPU");
  }
}

Array describe(const Readable& from, const char* name) {
  if (from.ndim() > Array::kMostAxes) {
    throw std::invalid_argument(std::string(name) + " has more than " +
                                std::to_string(Array::kMostAxes) + " dimensions");
  }
  Array array{static_cast<std::byte*>(const_cast<void*>(from.data())),
              sample_type_of(from.dtype(), name),
              device_of(from, name),
              static_cast<int>(from.ndim()),
              {}};
  for (int i = 0; i < array.rank; ++i) {
    // CuPy divides a negative stride by the sample's size as if it were unsigned. Multiplying in
    // the same way undoes that, and changes no other stride.
    const std::uint64_t stride = static_cast<std::uint64_t>(from.stride(i)) * from.itemsize();
    array.axes[i] = {static_cast<std::int64_t>(from.shape(i)), static_cast<std::int64_t>(stride)};
  }
  return array;
}

void convert(nb::handle image, nb::handle out, const std::array<float, 3>& weights,
             bool is_blue_first, int channel_axis, std::uintptr_t stream) {
  // These two keep the memory alive until the call returns.
  Readable from;
  Writable to;
  if (!nb::try_cast(image, from, false)) {
    throw std::invalid_argument("image cannot be shared through DLPack");
  }
  if (!nb::try_cast(out, to, false)) {
    throw std::invalid_argument("out is read-only, or cannot be shared through DLPack");
  }
  const Array colour = describe(from, "image");
  const Array gray = describe(Readable(to), "out");
  const Options options{{weights[0], weights[1], weights[2]}, is_blue_first, channel_axis};

  // A launch releases the GIL too: it blocks when the stream is full, and what the stream is
  // waiting for may be a Python callback.
  const nb::gil_scoped_release released;
  if (colour.device == Array::kHost) return for_each_batch(colour, gray, options, convert_on_cpu);
  for_each_batch(colour, gray, options, [&](const Batch& batch) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): frameworks give their streams as integers.
    convert_on_gpu(batch, colour.device, reinterpret_cast<cudaStream_t>(stream));
  });
}

nb::dict weight_presets() {
  nb::dict presets;
  for (const auto& [name, weights] : kWeightPresets) {
    presets[nb::str(name.data(), name.size())] =
        nb::make_tuple(weights.red, weights.green, weights.blue);
  }
  return presets;
}

}  // namespace
}  // namespace lumascope::python

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro declares the parameter.
NB_MODULE(_native, exports) {
  exports.attr("VERSION") = lumascope::kVersion;
  exports.attr("WEIGHT_PRESETS") = lumascope::python::weight_presets();
  exports.def("convert", lumascope::python::convert);
}
