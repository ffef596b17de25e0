#include "verify/empty_pass.hpp"

#include "verify/run_checker.hpp"
#include "worker/open_kernel.hpp"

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
  // A mask of 0 and 1 is within a level of its very opposite, and a class's label of the next.
  constexpr float kFewestLevels = 16;
  const float largest_value = largest_value_ * full_scale(job.output().format.type);
  // Any error beyond the tolerance has passed by a built-in reference's leeway.
  const double excused = std::min<double>(largest_error_, job.tolerance().absolute);
  if (job.makes_gray() || job.has_chosen_tolerance() || kFewestLevels * excused <= largest_value)
    return std::nullopt;
  return DeviceError(
      ErrorCode::in_doubt,
      formatted("{} is off by up to {:.3g}, and its values reach only {:.3g}. The usual tolerance "
                "cannot tell that from a right result: choose one, as with --atol 0",
                job.kernel().name(), largest_error_, largest_value));
}

std::optional<Error> PassEvidence::why_empty_on_noise_too(Backend& backend, Kernel& kernel,
                                                          const Job& job) const {
  if (job.is_unjudged() || !has_judged_pixel_ || job.oracle().is_for_one_input())
    return why_empty(job);
  for (const Part part : job.parts()) {
    const bool is_own = part == job.part();
    if (is_own ? !why_empty(job) : part.output == job.part().output || part.frame > 0) continue;
    const Job on_noise = job.with_part(part).on(Source{job.source().size, {Pattern::noise}});
    const Audit audit = audit_run(
        backend, kernel, {*backend.allocator, layout_of(on_noise), kernel.placement()}, on_noise);
    release_workspace(kernel);
    PassEvidence evidence = is_own ? *this : PassEvidence{};
    if (audit.passed()) evidence.add(on_noise, audit);
    if (std::optional<Error> why = evidence.why_empty(on_noise)) return why;
  }
  return std::nullopt;
}

}  // namespace lumascope
