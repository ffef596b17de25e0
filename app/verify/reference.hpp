#pragma once

#include <deque>
#include <mutex>

#include "backend/kernel_spec.hpp"
#include "verify/case_runner.hpp"

namespace lumascope {

/// The file of --reference: a kernel file whose result is taken to be the right one. It has a
/// process and a back end of its own, so a host reference can judge a CUDA kernel. It remembers its
/// last few results, and runs only for an input that it has not seen.
///
/// Whatever goes wrong with it throws ReferenceError, or ReferenceLimit, and never KernelError.
/// Any thread may use it. A request through `stop` makes a call in progress throw Interrupted.
class Reference {
 public:
  /// `judged_on` is the device of the kernels that it will judge.
  Reference(KernelSpec spec, const Formats& formats, const DeviceInfo& judged_on,
            const std::stop_token& stop = {});
  /// The same build, in a new process and with no results yet. It needs no load().
  Reference(const Reference& loaded, const std::stop_token& stop);

  /// Builds it, and tries it on a small image. Call this once, first.
  void load();
  const KernelSpec& spec() const { return spec_; }
  /// The files that it is made from, as far as load() got.
  std::vector<std::filesystem::path> sources() const { return kernel_->sources(); }

  /// Its result for an input in the memory of `backend`, which is where the result will be too.
  ExpectedImage result_for(Backend& backend, PixelView input, std::uint64_t fingerprint);

 private:
  struct Known {
    std::uint64_t fingerprint = 0;
    ExpectedImage image;
  };

  /// The result lasts until the next run.
  PixelView run(const Source& source);
  [[noreturn]] void refuse(Size size, std::string_view what) const;

  KernelSpec spec_;
  Formats formats_;
  std::unique_ptr<Backend> backend_;
  std::unique_ptr<Kernel> kernel_;
  CaseRunner runner_;

  std::mutex mutex_;
  std::deque<Known> known_;
  std::int64_t most_pixels_done_ = 0;
  std::int64_t too_many_pixels_ = INT64_MAX;
};

}  // namespace lumascope
