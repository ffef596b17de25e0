// lumascope._native: reads arrays through DLPack, and hands them to the CPU or GPU kernel.
// lumascope/_native.pyi describes it. The frameworks' own business is left to the Python half.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/string_view.h>

#include <stdexcept>

#include "conversion.hpp"
#include "core/version.hpp"
#include "dlpack.hpp"
#include "gpu_visit.hpp"
#include "image_list.hpp"
#include "judge/weights.hpp"
#include "on_cpu.hpp"
#include "on_gpu.hpp"

namespace nb = nanobind;

namespace lumascope::python {
namespace {

using Weighting = std::array<float, 3>;

cudaStream_t stream_at(std::uintptr_t address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): frameworks give their streams as integers.
  return reinterpret_cast<cudaStream_t>(address);
}

void convert_arrays(const Array& colour, const Array& gray, const Weighting& weights,
                    bool is_blue_first, int channel_axis, std::uintptr_t stream) {
  const Options options{{weights[0], weights[1], weights[2]}, is_blue_first, channel_axis};

  // A launch releases the GIL too: it blocks when the stream is full, and what the stream is
  // waiting for may be a Python callback.
  const nb::gil_scoped_release released;
  if (colour.device == Array::kHost) return for_each_batch(colour, gray, options, convert_on_cpu);
  for_each_batch(colour, gray, options, [&](const Batch& batch) {
    const GrayConversion one{batch.colour, batch.gray, batch.size};
    convert_on_gpu({&one, 1}, batch.weights, colour.device, stream_at(stream));
  });
}

void convert(nb::handle image, nb::handle out, const Weighting& weights, bool is_blue_first,
             int channel_axis, std::uintptr_t stream) {
  // These two keep the memory alive until the call returns.
  nb::ndarray<nb::ro> from;
  nb::ndarray<> to;
  if (!nb::try_cast(image, from, false)) {
    throw std::invalid_argument("image cannot be shared through DLPack");
  }
  if (!nb::try_cast(out, to, false)) {
    throw std::invalid_argument("out is read-only, or cannot be shared through DLPack");
  }
  convert_arrays(describe(from, "image"), describe(nb::ndarray<nb::ro>(to), "out"), weights,
                 is_blue_first, channel_axis, stream);
}

void convert_borrowed(const nb::capsule& exchange, nb::handle image, nb::handle out,
                      const Weighting& weights, bool is_blue_first, int channel_axis,
                      std::uintptr_t stream) {
  convert_arrays(describe(exchange, image, "image"), describe(exchange, out, "out"), weights,
                 is_blue_first, channel_axis, stream);
}

/// An ImageList with the way to read Python's arrays.
class SharedList {
 public:
  /// Without an `exchange`, arrays are DLPack capsules.
  SharedList(nb::object exchange, const nb::list& images, int channels, std::string_view layout)
      : exchange_(std::move(exchange)), images_(read(images, "image"), channels, layout) {}

  nb::object length() const {
    if (!images_.is_uniform()) return nb::none();
    return nb::int_(images_.length());
  }

  /// Returns the shape, strides and offset of each result, in samples.
  nb::list convert_into(nb::handle flat, const Weighting& weights, bool is_blue_first,
                        std::uintptr_t stream) {
    const Array whole = read_one(flat, "out");
    const std::vector<Array> results = images_.results_in(whole);
    launch(images_.conversions(results, is_blue_first), weights, stream, false);
    const int sample = bytes_of(whole.type);
    nb::list places;
    for (const Array& result : results) {
      places.append(nb::make_tuple(tuple_of(result, &Axis::size, 1),
                                   tuple_of(result, &Axis::stride, sample),
                                   (result.data - whole.data) / sample));
    }
    return places;
  }

  void convert_to(const nb::list& outs, const Weighting& weights, bool is_blue_first,
                  std::uintptr_t stream) {
    const std::vector<Array> results = read(outs, "out");
    const std::vector<GrayConversion> list = images_.conversions(results, is_blue_first);
    launch(list, weights, stream, images_.may_overlap(results));
  }

 private:
  static nb::object tuple_of(const Array& array, std::int64_t Axis::* member, int unit) {
    const nb::object tuple = nb::steal(PyTuple_New(array.rank));
    if (!tuple.is_valid()) throw nb::python_error();
    for (int i = 0; i < array.rank; ++i)
      PyTuple_SetItem(tuple.ptr(), i, nb::int_(array.axes[i].*member / unit).release().ptr());
    return tuple;
  }

  Array read_one(nb::handle array, const char* name) {
    if (!exchange_.is_none()) return describe(nb::borrow<nb::capsule>(exchange_), array, name);
    return describe(owners_.emplace_back(nb::cast<nb::ndarray<nb::ro>>(array, false)), name);
  }

  std::vector<Array> read(const nb::list& arrays, const char* name) {
    std::vector<Array> described;
    described.reserve(arrays.size());
    for (const nb::handle array : arrays) described.push_back(read_one(array, name));
    return described;
  }

  /// Items that may share memory are converted in turn, as a loop over them would.
  void launch(std::span<const GrayConversion> list, const Weighting& weights, std::uintptr_t stream,
              bool in_turn) const {
    const nb::gil_scoped_release released;
    const std::size_t step = in_turn ? 1 : list.size();
    for (std::size_t i = 0; i < list.size(); i += step) {
      convert_on_gpu(list.subspan(i, step), {weights[0], weights[1], weights[2]}, images_.device(),
                     stream_at(stream));
    }
  }

  nb::object exchange_;
  std::vector<nb::ndarray<nb::ro>> owners_;
  ImageList images_;
};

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
  exports.def("convert_borrowed", lumascope::python::convert_borrowed);
  using lumascope::python::GpuVisit;
  nb::class_<GpuVisit>(exports, "GpuVisit").def(nb::init<int>()).def("leave", &GpuVisit::leave);
  using lumascope::python::SharedList;
  nb::class_<SharedList>(exports, "ImageList")
      .def(nb::init<nb::object, const nb::list&, int, std::string_view>(), nb::arg().none(),
           nb::arg(), nb::arg(), nb::arg())
      .def_prop_ro("length", &SharedList::length)
      .def("convert_into", &SharedList::convert_into)
      .def("convert_to", &SharedList::convert_to);
}
