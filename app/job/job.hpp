#pragma once

// A Job says what runs, on what, and what judges the result. It never changes: resolve() makes one
// from the user's Choices and the kernel's Contract, and any change makes another with a new id. A
// result carries its job, so a result is stale just when its id is not the present one.

#include <optional>

#include "core/check.hpp"
#include "job/kernel_spec.hpp"
#include "job/oracle.hpp"
#include "job/ports.hpp"
#include "job/source.hpp"
#include "judge/judge.hpp"

namespace lumascope {

/// What the user has asked for, with flags or in the viewer. The rest is up to the kernel.
struct Choices {
  KernelSpec kernel;
  /// A file, a golden image, a built-in operation's name, or "none". Empty for the default.
  std::string reference;
  std::optional<Formats> formats;
  std::optional<Weights> weights;
  Arguments arguments;
  std::optional<OutSize> out_size;
  std::optional<int> batch;
  std::optional<Formula> border;
  std::optional<double> atol;
  std::optional<double> rtol;
  /// A tolerance is in the output's units. If this is set, the two hold only for this output type.
  std::optional<SampleType> tolerance_type;

  Choices with_kernel(KernelSpec other) const;
  /// All that bears on how the kernel's file is read.
  LaunchFlags launch_flags() const;
};

/// Takes the arguments that were given, and adds the kernel's own: the constants that its file
/// passes, and seeded tables. It also sets each one's kind by the parameter's type. Throws
/// InputError for a value that the kernel cannot take, such as a table of the wrong length.
using ArgumentFiller = std::function<Arguments(Arguments)>;

/// What a kernel says about its own job, and what was found out about it. A built-in kernel's is
/// empty.
struct Contract {
  LaunchFlags stated;  ///< In its `// lumascope:` comments, and in those of its reference.

  Ports ports;
  std::shared_ptr<const ArgumentFiller> fill_arguments;  ///< Null if it has none of its own.
  bool is_plainly_no_gray = false;
  std::optional<OutSize> inferred_out_size;
  std::optional<Formats> inferred_formats;
  std::optional<Weights> own_weights;      ///< Only a set that may_be_meant().
  std::optional<Weights> nearest_weights;  ///< The named set that its code comes closest to.
  double white = 1;                        ///< As in WeightedSum.
  std::uint64_t build = 0;                 ///< Differs for each build of a file.

  bool operator==(const Contract&) const = default;
};

enum class JobId : std::uint64_t { none };

/// A launch may write several outputs for each image of a batch. A job judges and shows one of
/// those, and has a sibling for each of the others.
struct Part {
  int output = 0;
  int frame = 0;

  bool operator==(const Part&) const = default;
};

/// What --reference says for a kernel whose values nothing is to judge.
inline constexpr std::string_view kNoReference = "none";

class Job {
 public:
  /// `tuned` on an empty source, under the contest's terms.
  Job() = default;

  JobId id() const { return id_; }
  const KernelSpec& kernel() const { return kernel_; }
  std::uint64_t build() const { return build_; }
  const Source& source() const { return source_; }
  // These two are as the kernel has them, so for NV12 they are taller than the picture.
  ImageSpec input() const;
  ImageSpec output() const { return output(part_.output); }
  ImageSpec output(int index) const;
  /// Of the first output's picture.
  Size out_size() const { return out_size_; }
  const Oracle& oracle() const { return oracle_; }
  Tolerance tolerance() const;
  /// By the user, for the output that is judged.
  bool has_chosen_tolerance() const;

  /// As Choices has it, with the default settled. Empty for a gray.
  const std::string& reference() const { return terms_.reference; }
  const Ports& ports() const { return ports_; }
  /// With every formula worked out for this size.
  const Arguments& arguments() const { return arguments_; }
  /// The sizes and the arguments, by their names in a formula.
  Quantities quantities() const;
  const OutSize& out_size_rule() const { return terms_.out_size; }
  int batch() const { return terms_.batch; }
  /// The width of the border that the kernel leaves alone on purpose.
  int border() const;
  Part part() const { return part_; }
  std::vector<Part> parts() const;
  /// Whether its part is a picture, and not a histogram or a sum.
  bool makes_picture() const { return ports_.outputs.at(part_.output).is_picture; }
  /// Why there can be no such job at this size, if there cannot.
  std::optional<std::string> refusal() const;

  /// Those of its input and its part.
  Formats formats() const;
  /// Whether the oracle is a weighted sum, so that the built-in kernels do the same job.
  bool makes_gray() const { return oracle_.sum() != nullptr; }
  /// Whether it has one image in and one of that size out, and nothing else to read or write.
  bool is_one_to_one() const;
  /// Whether only the kernel's accesses are checked, as with --reference none.
  bool is_unjudged() const { return reference() == kNoReference; }
  /// What a kernel that takes its weights as arguments is given.
  Weights weights() const { return makes_gray() ? oracle_.sum()->weights : Weights{}; }
  /// The unit value of white in the result.
  double white() const { return makes_gray() ? oracle_.sum()->white : 1; }
  PixelRule rule() const { return PixelRule::of(formats(), weights(), tolerance(), white()); }
  /// What a kernel has to read and write for a source of this size.
  std::int64_t bytes_moved(Size size) const;
  /// Whether the two would give any kernel the same verdict on any source.
  bool is_judged_like(const Job& other) const;

  /// Enqueues the writing of its source as the kernel takes it, and the taking of a fingerprint.
  void write_input(Backend& backend, PixelSpan input) const {
    source_.write_to(backend, input, terms_.formats.input_encoding);
  }

  // Each of these gives another job, with a new id.
  Job on(Source source) const;
  Job on(Size size, const PatternSpec& pattern = {Pattern::noise}) const {
    return on(Source{size, pattern});
  }
  /// The tolerance does not carry over to another output type.
  Job in(const Formats& formats) const;
  Job judged_by(Oracle oracle) const;
  /// As with --reference none.
  Job unjudged() const;
  Job with_argument(const std::string& name, ArgumentValue value) const;
  Job with_out_size(OutSize size) const;
  Job with_batch(int images) const;
  Job with_part(Part part) const;

  /// The same job, when a moving scene has run for so long.
  Job at_time(float seconds) const;
  /// The same job, on another frame of its clip. The frame must have the source's size.
  Job at_frame(std::shared_ptr<const Frame> frame) const;

 private:
  /// What holds for any source and any part.
  struct Terms {
    Formats formats;
    Arguments arguments;  ///< As they were given.
    OutSize out_size;
    int batch = 1;
    std::optional<Formula> border;
    std::string reference;
    std::optional<double> atol;
    std::optional<double> rtol;

    bool operator==(const Terms&) const = default;
  };

  friend Job resolve(const Choices& choices, const Contract& contract, Source source);
  /// A copy with a new id, in which `change` has been made and all that follows from it.
  Job changed(const std::function<void(Job&)>& change) const;
  void fill_arguments();
  Quantities sizes() const;

  JobId id_ = JobId::none;
  KernelSpec kernel_;
  std::uint64_t build_ = 0;
  Source source_;
  Terms terms_;
  Ports ports_;
  std::shared_ptr<const ArgumentFiller> filler_;
  Part part_;
  Arguments arguments_;
  Size out_size_;
  Oracle oracle_{WeightedSum{}};
};

/// The one place where flags, a file's comments and what was inferred are merged, in that order of
/// strength. A job with a reference() has no oracle until judged_by() gives it that reference's.
Job resolve(const Choices& choices, const Contract& contract = {}, Source source = {});

/// "PASS" or "FAIL", but no word that would vouch for values which nothing has judged.
const char* verdict_text(Check verdict, const Job& job);

/// What a verdict line adds to say how far it goes: ", but for a border of 3 pixels". Often empty.
std::string terms_of_verdict(const Job& job);

/// With 1 GB = 1e9 bytes.
constexpr double gigabytes_per_second(std::int64_t bytes, double microseconds) {
  return static_cast<double>(bytes) / microseconds / 1e3;
}

}  // namespace lumascope
