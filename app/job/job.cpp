#include "job/job.hpp"

#include <atomic>

namespace lumascope {
namespace {

template <class T>
T first_given(std::initializer_list<std::optional<T>> strongest_first) {
  for (const std::optional<T>& one : strongest_first) {
    if (one) return *one;
  }
  return {};
}

WeightedSum sum_for(const LaunchFlags& flags, const Contract& contract) {
  const Weights weights =
      first_given({flags.weights, contract.own_weights, contract.nearest_weights});
  const bool is_own = !flags.weights && contract.own_weights && weights != Weights{};
  return {weights, contract.white, is_own};
}

std::optional<std::string> refusal_of(Size picture, PixelFormat format, Encoding encoding) {
  const Size cell = encoding.cell();
  if (picture.width % cell.width == 0 && picture.height % cell.height == 0) return std::nullopt;
  return formatted("{} needs {}, which {} does not have", to_string(format, encoding),
                   cell.height > 1 ? "even sides" : "an even width", to_string(picture));
}

}  // namespace

Choices Choices::with_kernel(KernelSpec other) const {
  Choices changed = *this;
  changed.kernel = std::move(other);
  return changed;
}

LaunchFlags Choices::launch_flags() const {
  LaunchFlags flags = kernel.launch_flags();
  flags.fall_back_on({.arguments = arguments,
                      .formats = formats,
                      .weights = weights,
                      .out_size = out_size,
                      .batch = batch,
                      .border = border,
                      .reference = reference});
  return flags;
}

Job resolve(const Choices& choices, const Contract& contract, Source source) {
  LaunchFlags flags = choices.launch_flags();
  flags.fall_back_on(contract.stated);
  const Formats formats = first_given({flags.formats, contract.inferred_formats});
  const bool is_no_gray = !flags.makes_gray() || !formats.suit_gray() ||
                          (contract.is_plainly_no_gray && !flags.weights);
  if (is_no_gray && flags.reference.empty()) flags.reference = kNoReference;
  const bool has_tolerance =
      choices.tolerance_type.value_or(formats.output.type) == formats.output.type;

  return Job().changed([&](Job& job) {
    job.kernel_ = choices.kernel;
    job.build_ = contract.build;
    job.source_ = std::move(source);
    job.terms_ = {formats,
                  flags.arguments,
                  first_given({flags.out_size, contract.inferred_out_size}),
                  flags.batch.value_or(1),
                  flags.border,
                  flags.reference,
                  has_tolerance ? choices.atol : std::nullopt,
                  has_tolerance ? choices.rtol : std::nullopt};
    job.ports_ = contract.ports;
    job.filler_ = contract.fill_arguments;
    job.oracle_ = is_no_gray ? Oracle() : Oracle(sum_for(flags, contract));
    job.fill_arguments();
  });
}

void Job::fill_arguments() {
  arguments_ = filler_ ? (*filler_)(terms_.arguments) : terms_.arguments;
}

Job Job::changed(const std::function<void(Job&)>& change) const {
  static std::atomic<std::uint64_t> jobs_made = 0;
  Job next = *this;
  next.id_ = JobId{++jobs_made};
  change(next);
  next.out_size_ = next.terms_.out_size.at(next.quantities());
  next.arguments_ = worked_out(std::move(next.arguments_), next.sizes());
  return next;
}

Quantities Job::sizes() const {
  return {{"width", source_.size.width},
          {"height", source_.size.height},
          {"pixels", static_cast<double>(source_.size.pixels())},
          {"channels", terms_.formats.input.channels()},
          {"out_width", out_size_.width},
          {"out_height", out_size_.height},
          {"out_pixels", static_cast<double>(out_size_.pixels())},
          {"out_channels", terms_.formats.output.channels()},
          {"batch", terms_.batch}};
}

Quantities Job::quantities() const {
  Quantities all = sizes();
  all.merge(numbers_among(arguments_));
  return all;
}

ImageSpec Job::input() const {
  return {terms_.formats.input_encoding.stored_size(source_.size), terms_.formats.input};
}

ImageSpec Job::output(int index) const {
  const Formats& formats = terms_.formats;
  if (index == 0) return {formats.output_encoding.stored_size(out_size_), formats.output};
  const Ports::Output& port = ports_.outputs.at(index);
  return {port.size ? port.size->at(quantities()) : out_size_, port.format};
}

Formats Job::formats() const {
  if (part_.output == 0) return terms_.formats;
  return {terms_.formats.input, ports_.outputs.at(part_.output).format,
          terms_.formats.input_encoding};
}

bool Job::has_chosen_tolerance() const {
  // What was given is in the units of the first output.
  return formats().output.type == terms_.formats.output.type && (terms_.atol || terms_.rtol);
}

Tolerance Job::tolerance() const {
  const SampleType type = formats().output.type;
  return has_chosen_tolerance() ? Tolerance::chosen(type, terms_.atol, terms_.rtol)
                                : Tolerance::usual_for(type);
}

int Job::border() const {
  if (!terms_.border || !makes_picture()) return 0;
  return static_cast<int>(
      std::clamp<double>(terms_.border->at(quantities(), Formula::Division::whole), 0, kMaxSide));
}

std::vector<Part> Job::parts() const {
  std::vector<Part> all;
  for (int frame = 0; frame < batch(); ++frame) {
    for (int output = 0; output < std::ssize(ports_.outputs); ++output)
      all.push_back({output, frame});
  }
  return all;
}

std::optional<std::string> Job::refusal() const {
  const Formats& formats = terms_.formats;
  if (auto odd = refusal_of(source_.size, formats.input, formats.input_encoding)) return odd;
  const auto about_output = [&](const char* what) {
    return formatted("--out-size {} makes {} of {}, which {}", to_string(terms_.out_size),
                     to_string(out_size_), to_string(source_.size), what);
  };
  if (out_size_.pixels() == 0) return about_output("has no pixels");
  if (std::max(out_size_.width, out_size_.height) > kMaxSide || out_size_.pixels() > kMaxPixels)
    return about_output("is too large");
  return refusal_of(out_size_, formats.output, formats.output_encoding);
}

std::int64_t Job::bytes_moved(Size size) const {
  const Job sized = size == source_.size ? *this : on(size);
  std::int64_t bytes = sized.input().size.pixels() * terms_.formats.bytes_read();
  for (int i = 0; i < std::ssize(ports_.outputs); ++i)
    bytes += sized.output(i).size.pixels() * sized.output(i).format.pixel_bytes();
  for (const Ports::Input& other : ports_.more_inputs) {
    if (other.sizing == Ports::Input::Sizing::own) continue;
    const Size its = other.sizing == Ports::Input::Sizing::as_input ? size : sized.out_size_;
    bytes += its.pixels() * other.format.pixel_bytes();
  }
  return bytes * batch();
}

bool Job::is_one_to_one() const {
  return terms_.out_size == OutSize{} && batch() == 1 && ports_.more_inputs.empty() &&
         ports_.outputs.size() == 1 && terms_.formats.input_encoding.is_plain() &&
         terms_.formats.output_encoding.is_plain();
}

bool Job::is_judged_like(const Job& other) const {
  return terms_ == other.terms_ && oracle_ == other.oracle_;
}

Job Job::on(Source source) const {
  return changed([&](Job& next) { next.source_ = std::move(source); });
}

Job Job::in(const Formats& formats) const {
  return changed([&](Job& next) {
    if (formats.output.type != terms_.formats.output.type) next.terms_.atol = next.terms_.rtol = {};
    next.terms_.formats = formats;
  });
}

Job Job::judged_by(Oracle oracle) const {
  return changed([&](Job& next) { next.oracle_ = std::move(oracle); });
}

Job Job::unjudged() const {
  return changed([](Job& next) {
    next.terms_.reference = kNoReference;
    next.oracle_ = {};
  });
}

Job Job::with_argument(const std::string& name, ArgumentValue value) const {
  return changed([&](Job& next) {
    next.terms_.arguments[name] = std::move(value);
    next.fill_arguments();
  });
}

Job Job::with_out_size(OutSize size) const {
  return changed([&](Job& next) { next.terms_.out_size = std::move(size); });
}

Job Job::with_batch(int images) const {
  return changed([&](Job& next) {
    next.terms_.batch = images;
    next.part_.frame = std::min(part_.frame, images - 1);
  });
}

Job Job::with_part(Part part) const {
  return changed([&](Job& next) { next.part_ = part; });
}

Job Job::at_time(float seconds) const {
  Job same = *this;
  same.source_.pattern.time = seconds;
  return same;
}

Job Job::at_frame(std::shared_ptr<const Frame> frame) const {
  Job same = *this;
  same.source_.frame = std::move(frame);
  return same;
}

const char* verdict_text(Check verdict, const Job& job) {
  return verdict == Check::passed && job.is_unjudged() ? "UNJUDGED" : verdict_text(verdict);
}

std::string terms_of_verdict(const Job& job) {
  const int border = job.border();
  return job.oracle().own_terms() +
         (border == 0 ? "" : ", but for a border of " + counted(border, "pixel"));
}

}  // namespace lumascope
