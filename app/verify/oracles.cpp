#include "verify/oracles.hpp"

#include "core/stopwatch.hpp"
#include "io/replace.hpp"
#include "job/further_inputs.hpp"
#include "operations/operations.hpp"
#include "verify/convert.hpp"
#include "verify/reference.hpp"
#include "worker/stated_terms.hpp"

namespace lumascope {
namespace {

/// A benchmark goes back and forth between this many inputs.
constexpr std::size_t kMostKnown = 3;

void require_one_output(const Job& job, const std::string& reference) {
  if (job.ports().outputs.size() == 1) return;
  throw ReferenceError(
      "{} has {}, and the reference {} gives one: write a .py or .cpp one that gives each",
      job.kernel().name(), counted(std::ssize(job.ports().outputs), "output"), reference);
}

class BuiltinOracle final : public RememberingOracle {
 public:
  explicit BuiltinOracle(const Operation& operation) : operation_(operation) {}

  std::string name() const override { return std::string(operation_.name); }
  bool is_told_out_size() const override { return !terms_of(operation_, {}).out_size; }
  std::shared_ptr<ImageOracle> fresh_copy(const std::stop_token& /*stop*/) const override {
    return std::make_shared<BuiltinOracle>(operation_);
  }
  PixelBits pixel_for(const Job& job, PixelView input, Point pixel) override {
    return load_pixel(apply(operation_, job, input, pixel.y).pixels.view(), pixel);
  }

 private:
  ExpectedImage work_out(Backend& backend, const Job& job, PixelView input) override try {
    require_one_output(job, name());
    // It runs in this process, where nothing could stop it, so its last run has to tell.
    const auto pixels = static_cast<double>(pixels_of_work(job));
    if (pixels > timed_pixels_ &&
        seconds_per_pixel_ * pixels > job.kernel().options.timeout_seconds)
      throw ReferenceLimit("the reference {} is too slow for it, unless --timeout is raised",
                           name());
    const Stopwatch working;
    const RightResult right = apply(operation_, job, input);
    if (pixels > kUsualWatchedPixels && pixels > timed_pixels_) {
      timed_pixels_ = pixels;
      seconds_per_pixel_ = working.seconds() / pixels;
    }
    return upload_expected(backend, *backend.queue, right.pixels.view(), right.leeway.view());
  } catch (const InputError& error) {
    throw ReferenceError(ErrorCode::reference_failed, error.what());
  }

  const Operation& operation_;
  // Of its largest run so far.
  double timed_pixels_ = 0;
  double seconds_per_pixel_ = 0;
};

/// The right result for the first input that it is asked about, and for no other.
class GoldenImage final : public ImageOracle, public std::enable_shared_from_this<GoldenImage> {
 public:
  explicit GoldenImage(const Job& job) : name_(job.reference()) {
    require_one_output(job, name_);
    Arguments file{{"", {.text = name_, .file = name_}}};
    load_files(file);
    const ArgumentValue& read = file.begin()->second;
    const PixelFormat format = job.output().format;
    pixels_ = read.image ? repack(read.image->view(), format) : image_of_array(read, format);
    // Other arrays hold stored values, as OpenCV's do, but -o has saved these with red first.
    if (!read.image && format.is_blue_first() && is_own_result(name_)) {
      PixelView saved = pixels_.view();
      saved.format.order = format.has_alpha() ? ChannelOrder::rgba : ChannelOrder::rgb;
      pixels_ = repack(saved, format);
    }
  }

  std::string name() const override { return name_; }
  bool is_told_out_size() const override { return false; }
  bool is_for_one_input() const override { return true; }
  std::shared_ptr<ImageOracle> fresh_copy(const std::stop_token& /*stop*/) const override {
    return std::const_pointer_cast<GoldenImage>(shared_from_this());
  }

  ExpectedImage result_for(Backend& backend, const Job& job, PixelView /*input*/,
                           std::uint64_t fingerprint) override {
    const std::scoped_lock lock(mutex_);
    if (fingerprint_.value_or(fingerprint) != fingerprint)
      throw ReferenceLimit("{} is the result for one input, and this is another", name_);
    if (const Size size = pixels_.size(); size != job.output().size) {
      throw ReferenceError(
          "{} is {}, and the kernel's output {}: is it for another input, or for --out-size {}x{}?",
          name_, to_string(size), to_string(job.output().size), size.width, size.height);
    }
    fingerprint_ = fingerprint;
    ExpectedImage& known = uploaded_[backend.device.backend];
    if (known.pixels.data == nullptr)
      known = upload_expected(backend, *backend.queue, pixels_.view());
    return known;
  }

 private:
  std::string name_;
  PackedImage pixels_;
  std::mutex mutex_;
  std::optional<std::uint64_t> fingerprint_;
  std::map<BackendKind, ExpectedImage> uploaded_;
};

}  // namespace

ExpectedImage RememberingOracle::result_for(Backend& backend, const Job& job, PixelView input,
                                            std::uint64_t fingerprint) {
  const std::scoped_lock lock(mutex_);
  // The images of a batch are judged one at a time.
  const Job own = job.unjudged().on(job.source().size).with_batch(1);
  std::erase_if(known_, [&](const Known& one) {
    return one.job.source().size != own.source().size || one.backend != backend.device.backend;
  });
  const auto known = std::ranges::find_if(known_, [&](const Known& one) {
    return one.fingerprint == fingerprint && one.job.part() == own.part() &&
           one.job.is_judged_like(own) && one.job.arguments() == own.arguments() &&
           one.job.ports() == own.ports();
  });
  if (known != known_.end()) return known->image;
  if (known_.size() == kMostKnown) known_.pop_front();
  const ExpectedImage image = work_out(backend, own, download(*backend.queue, input).view());
  known_.push_back({fingerprint, own, backend.device.backend, image});
  return image;
}

ExpectedImage upload_expected(Backend& backend, Queue& queue, PixelView result, PixelView leeway) {
  backend.queue->use_on_this_thread();
  const std::size_t leeway_start = round_up(result.bytes(), Buffer::kAlignment);
  const Buffer memory =
      backend.allocator->allocate(leeway_start + leeway.bytes(), Placement::device);
  const auto copied = [&](PixelView image, std::size_t start) {
    if (image.data == nullptr) return PixelView{};
    const PixelSpan copy = PixelSpan::dense(memory.data() + start, image.size, image.format);
    queue.copy(image, copy);
    return PixelView(copy);
  };
  const ExpectedImage expected{memory, copied(result, 0), copied(leeway, leeway_start)};
  queue.wait();
  return expected;
}

void require_reference(const std::string& reference) {
  if (reference == kNoReference || find_operation(reference) != nullptr) return;
  if (std::error_code ignored; std::filesystem::is_regular_file(reference, ignored)) return;
  if (std::filesystem::path(reference).has_extension())
    throw InputError("{}: no such reference file", reference);
  throw InputError(
      "there is no reference '{}': give a .py, .cpp or .cu file, an image, none, or one of {}",
      reference, operation_names());
}

std::shared_ptr<ImageOracle> open_oracle(const Job& job, const DeviceInfo& judged_on,
                                         Paths& sources, const std::stop_token& stop) {
  const std::string& name = job.reference();
  if (name.empty() || job.is_unjudged()) return nullptr;
  if (const Operation* operation = find_operation(name))
    return std::make_shared<BuiltinOracle>(*operation);
  sources = {name};
  require_reference(name);
  if (is_kernel_file(name)) return Reference::open(job, judged_on, sources, stop);
  return std::make_shared<GoldenImage>(job);
}

Job Oracles::judged(const Job& job) {
  if (job.makes_gray()) return job;
  const auto shared = std::ranges::find_if(opened_, [&](const Job& one) {
    return one.reference() == job.reference() && one.formats() == job.formats();
  });
  if (shared != opened_.end()) return job.judged_by(shared->oracle());
  Paths unwatched;
  return opened_.emplace_back(job.judged_by(Oracle(open_oracle(job, device_, unwatched, stop_))));
}

}  // namespace lumascope
