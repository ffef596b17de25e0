#include "ui/kernel_comparison.hpp"

#include "core/interrupt.hpp"

namespace lumascope::ui {

void KernelComparison::start(const Workbench& workbench, Timing timing) {
  if (workbench.reference() != nullptr && !workbench.problem().reference)
    return notices_.inform("There is nothing to judge the kernels by until the reference works.");
  BenchPlan plan{
      .kernels = workbench.kernels(), .timings = {timing}, .problem = workbench.problem()};
  for (const Size size : kBenchSizes) {
    // The larger ones would keep a CPU busy for a minute.
    if (device_.backend == BackendKind::cuda || size.width <= 4096) {
      plan.sources.push_back({size, {Pattern::noise}});
    }
  }
  progress_ = 0;
  task_ = Task<BenchReport>([this, plan](const std::stop_token& stop) mutable {
    const std::shared_ptr<Reference> of_frames = plan.problem.reference;
    if (of_frames) plan.problem.reference = std::make_shared<Reference>(*of_frames, stop);
    const auto report = [&](double share, std::string_view /*step*/) {
      progress_ = static_cast<float>(share);
    };
    BenchReport measured = run_benchmark(*open_backend(device_), plan, report, stop);
    // The report stays on show, and must not keep the copy's process and images.
    measured.problem.reference = of_frames;
    return measured;
  });
}

void KernelComparison::poll() {
  if (!task_.ready()) return;
  try {
    notices_.attempt([&] {
      report_ = task_.take();
      notices_.inform("The comparison is done.");
    });
  } catch (const Interrupted&) {
    notices_.inform("The comparison was stopped.");
  }
}

}  // namespace lumascope::ui
