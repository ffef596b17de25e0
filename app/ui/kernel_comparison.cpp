#include "ui/kernel_comparison.hpp"

#include "os/file_stamp.hpp"
#include "os/interrupt.hpp"

namespace lumascope::ui {

void KernelComparison::start(const Workbench& workbench, Timing timing) {
  if (workbench.job().oracle() == Oracle() && !workbench.job().is_unjudged())
    return notices_.inform("There is nothing to judge the kernels by until the reference works.");
  BenchPlan plan{.timings = {timing}, .job = workbench.job()};
  for (const KernelSpec& kernel : workbench.kernels()) {
    if (kernel.is_emulated_on(device_)) {
      notices_.inform(formatted("{} is left out: timing it needs a GPU.", kernel.name()));
    } else {
      const Choices choices = workbench.choices_for(kernel);
      const Adjustments& sliders = workbench.runner().adjustments();
      plan.kernels.push_back(kernel.is_file() ? sliders.applied_to(choices) : choices);
    }
  }
  if (plan.kernels.empty()) return;
  for (const Size size : kBenchSizes) {
    // The larger ones would keep a CPU busy for a minute.
    if (device_.backend == BackendKind::cuda || size.width <= 4096) {
      plan.sources.push_back({size, {Pattern::noise}});
    }
  }
  progress_ = 0;
  job_ = plan.job;
  began_ = time_now();
  task_ = Task<BenchReport>([this, plan](const std::stop_token& stop) mutable {
    const Job of_frames = plan.job;
    plan.job = of_frames.judged_by(of_frames.oracle().fresh_copy(stop));
    const auto report = [&](double share, std::string_view /*step*/) {
      progress_ = static_cast<float>(share);
    };
    BenchReport measured = run_benchmark(*open_backend(device_), plan, report, stop);
    // The report stays on show, and must not keep the copy's process and images.
    measured.job = of_frames;
    for (BenchRow& row : measured.rows) {
      if (!row.job.makes_gray()) row.job = row.job.judged_by(of_frames.oracle());
    }
    return measured;
  });
}

bool KernelComparison::has_failed(const KernelSpec& kernel) const {
  return report_ && std::ranges::any_of(report_->rows, [&](const BenchRow& row) {
           return row.verdict() == Check::failed && row.job.kernel() == kernel;
         });
}

void KernelComparison::poll(const Workbench& workbench) {
  if (job_ &&
      (!job_->is_judged_like(workbench.job()) || workbench.runner().kernel_read_at() > began_)) {
    stop();
    job_.reset();
    report_.reset();
  }
  if (!task_.ready()) return;
  try {
    notices_.attempt([&] {
      BenchReport measured = task_.take();
      // It may have ended before it saw the request to stop.
      if (!job_) throw Interrupted{};
      report_ = std::move(measured);
      notices_.inform("The comparison is done.");
    });
  } catch (const Interrupted&) {
    notices_.inform("The comparison was stopped.");
  }
}

}  // namespace lumascope::ui
