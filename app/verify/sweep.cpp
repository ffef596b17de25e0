#include "verify/sweep.hpp"

#include "core/interrupt.hpp"
#include "verify/value_sample.hpp"
#include "worker/user_kernel.hpp"

namespace lumascope {
namespace {

/// Each costs a whole timeout.
constexpr int kMostHangs = 3;

/// One run of --check on one kernel.
class Sweep {
 public:
  Sweep(Backend& backend, Kernel& kernel, const SweepPlan& plan)
      : backend_(backend), kernel_(kernel), plan_(plan) {}

  SweepReport run(const Progress& progress) {
    std::vector<Size> sizes = plan_.sizes;
    std::ranges::stable_sort(sizes, {}, &Size::pixels);
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      if (hangs_ == kMostHangs) {
        report_.notes.push_back(formatted("After {} hangs, the sizes from {} on were left out.",
                                          kMostHangs, to_string(sizes[i])));
        break;
      }
      progress(static_cast<double>(i) / static_cast<double>(sizes.size()), to_string(sizes[i]));
      try {
        run_size(sizes[i]);
      } catch (const CapacityError& error) {
        report_.notes.push_back(
            formatted("Left out at {}: {}.", to_string(sizes[i]), error.what()));
      }
    }
    if (report_.cases.empty())
      throw CapacityError("nothing could be checked. {}", join(report_.notes, " "));
    report_.diagnosis = diagnose_cases(report_.cases, plan_.problem.formats, value_findings());
    for (const std::string& caveat : kernel_.caveats()) report_.notes.push_back(caveat);
    return std::move(report_);
  }

 private:
  void run_size(Size size) {
    const Layout layout{size, plan_.problem.formats};
    if (const auto refusal = kernel_.refusal(layout)) throw CapacityError("{}", *refusal);
    if (buffer_.bytes < layout.bytes()) {
      // Roomy, so that a user's kernel need not import a new one for each size.
      buffer_ =
          backend_.allocator->allocate(std::max(layout.bytes(), 40UL << 20U), kernel_.placement());
    }
    for (const Pattern pattern : plan_.patterns) {
      throw_if_interrupted();
      report_.cases.push_back(run_case({buffer_, layout}, pattern));
      if (!report_.cases.back().fault.empty()) break;
    }
  }

  SweepCase run_case(const Workspace& workspace, Pattern pattern) {
    const Source source{workspace.layout().size, {pattern, plan_.seed}};
    SweepCase result{source.size, pattern};
    RunChecker checker(workspace);
    // Returns the audit of one run, and the fingerprint of its result.
    const auto run = [&] {
      try {
        checker.run(backend_, kernel_, source, plan_.problem.weights);
      } catch (const KernelError& error) {
        hangs_ += dynamic_cast<const KernelHang*>(&error) != nullptr ? 1 : 0;
        result.fault = error.what();
      }
      const Audit audit = checker.examine(backend_, plan_.problem).audit();
      backend_.passes->take_fingerprint(workspace.output());
      return std::pair(audit, backend_.passes->results().fingerprint);
    };
    const auto [first, first_result] = run();
    result.audit = first;
    if (!result.fault.empty()) return result;

    const auto [second, second_result] = run();
    result.audit.guards = {std::max(first.guards.overrun, second.guards.overrun),
                           first.guards.input_modified || second.guards.input_modified};
    result.unrepeatable = result.fault.empty() && second_result != first_result;
    return result;
  }

  std::vector<std::string> value_findings() {
    if (hangs_ == kMostHangs) return {};
    try {
      return probe_values(backend_, kernel_, plan_.problem);
    } catch (const KernelError& error) {
      report_.notes.push_back(formatted("Its weights could not be measured: {}", error.what()));
      return {};
    }
  }

  Backend& backend_;
  Kernel& kernel_;
  const SweepPlan& plan_;
  Buffer buffer_;
  int hangs_ = 0;
  SweepReport report_;
};

}  // namespace

std::vector<Size> awkward_sizes() {
  std::vector<Size> sizes = {
      // Single rows and columns, up to the longest allowed.
      {1, 1},
      {2, 1},
      {1, 2},
      {1, 7},
      {1, 257},
      {1, 4099},
      {65535, 1},
      {1, 65535},
      // Primes.
      {2, 3},
      {7, 11},
      {13, 17},
      {127, 131},
      {1009, 1013},
      // Sides just off a block, and pixel counts that are whole vectors but not whole blocks.
      {6, 6},
      {31, 33},
      {33, 31},
      {130, 130},
      {511, 513},
      {4097, 3},
      {3, 4097},
      {1001, 1001},
      // The round sizes that kernels are usually tested at, and two screens.
      {128, 128},
      {256, 256},
      {512, 512},
      {1366, 768},
      {1920, 1080}};
  for (const int unit : {4, 32, 512, 4096}) {
    for (const int multiple : {1, 3}) {
      for (const int step : {-1, 0, 1, 4}) sizes.push_back({unit * multiple + step, 1});
    }
  }
  std::ranges::stable_sort(sizes, {}, &Size::pixels);
  return sizes;
}

const SweepCase* SweepReport::smallest_failure() const {
  const auto found = std::ranges::find(cases, false, &SweepCase::passed);
  return found == cases.end() ? nullptr : &*found;
}

SweepReport run_sweep(Backend& backend, Kernel& kernel, const SweepPlan& plan,
                      const Progress& progress) {
  return Sweep(backend, kernel, plan).run(progress);
}

}  // namespace lumascope
