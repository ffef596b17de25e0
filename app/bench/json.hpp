#pragma once

// Keys are a contract with users' scripts: add to them, but never rename or remove one.

#include "bench/regression.hpp"
#include "bench/report.hpp"
#include "infer/reading.hpp"
#include "interop/route.hpp"
#include "verify/sweep.hpp"

namespace lumascope {

inline constexpr int kJsonSchema = 1;

/// What a run of the viewer's frames came to.
struct FramesReport {
  std::string kernel;
  Size size;
  int frames = 0;
  std::optional<double> kernel_us;
  bool cache_warm = false;
  Audit audit;  ///< Of the last frame that failed, or else the last.
  std::string fault;
  std::vector<std::string> diagnosis;
  std::shared_ptr<const SweepReport> sweep;  ///< Of a kernel file, at other sizes.
  KernelProfile profile;
  std::optional<Distance> distance;
  Sentences advice;

  bool passed() const { return fault.empty() && audit.passed() && (!sweep || sweep->passed()); }
};

/// What -o did with one image.
struct ConvertedFile {
  std::string input;  ///< Empty for a pattern.
  std::string output;
  Size size;
  std::optional<Audit> audit;  ///< Nothing for a built-in kernel, which -o does not verify.
  Sentences notes;
  std::optional<std::string> error;  ///< Then nothing was written.
  bool has_faulted = false;          ///< The error is the kernel's.

  bool is_wrong() const { return audit && !audit->passed(); }
  bool is_converted() const { return !error && !is_wrong(); }
};

/// What -o did.
struct ConvertReport {
  std::string kernel;
  std::vector<ConvertedFile> files;
  Sentences notes;
};

/// A route whose transport is `automatic` stands for having no Vulkan.
std::string to_json(const Route& route, const Problem& problem,
                    const std::optional<FramesReport>& frames);
/// For --info on a kernel file, with its reading if it is a bare kernel.
std::string to_json(const Route& route, const Problem& problem, const KernelSpec& file,
                    const std::optional<infer::Reading>& bare);
std::string to_json(const BenchReport& report, const std::optional<Regressions>& comparison = {});
std::string to_json(const DeviceInfo& device, const Problem& problem, const ConvertReport& report);
std::string to_json(const DeviceInfo& device, const Problem& problem,
                    std::span<const SweepReport> reports);

}  // namespace lumascope
