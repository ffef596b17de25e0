#include "verify/empty_pass.hpp"

namespace lumascope {

void PassEvidence::add(const Job& job, const Audit& audit) {
  has_run_ = true;
  has_judged_pixel_ |= 2 * job.border() < std::min(job.out_size().width, job.out_size().height);
  largest_error_ = std::max(largest_error_, audit.verdict.max_absolute);
  largest_value_ = std::max(largest_value_, audit.largest_value);
}

std::optional<Error> PassEvidence::why_empty(const Job& job) const {
  if (job.is_unjudged() || !has_run_) return std::nullopt;
  if (!has_judged_pixel_) {
    return DeviceError(ErrorCode::in_doubt,
                       "--skip-border leaves no pixel to judge: give a larger --size or image");
  }
  // A mask of 0 and 1 is within a level of its very opposite.
  const SampleType type = job.output().format.type;
  const float largest_value = largest_value_ * full_scale(type);
  const bool is_usual = job.tolerance() == Tolerance::usual_for(type);
  if (job.makes_gray() || !is_usual || largest_error_ == 0 || 2 * largest_error_ <= largest_value)
    return std::nullopt;
  return DeviceError(
      ErrorCode::in_doubt,
      formatted("{} is off by up to {:.3g}, and its values reach only {:.3g}. The usual tolerance "
                "cannot tell that from a right result: give a smaller one, as with --atol 0",
                job.kernel().name(), largest_error_, largest_value));
}

std::optional<Error> why_pass_is_empty(const Job& job, const Audit& audit) {
  PassEvidence evidence;
  evidence.add(job, audit);
  return evidence.why_empty(job);
}

}  // namespace lumascope
