#include "core/diagnosis.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "core/text.hpp"

namespace lumascope {
namespace {

using Sentences = std::vector<std::string>;
/// The three weights, then a constant.
using Model = std::array<double, 4>;

constexpr std::array kChannelNames = {"red", "green", "blue"};
/// How far float32 arithmetic may leave a result of about 1 from the exact one.
constexpr double kFloatError = 1e-6;

struct Sample {
  Model inputs;  ///< R, G, B and 1.
  double output;
};

struct Rounding {
  const char* name;
  double error;  ///< What it may cost a result of about 1, if the inputs are rounded too.
  bool (*holds)(double value);
};

template <int Bits>
bool has_significant_bits(double value) {
  int exponent = 0;
  const double scaled = std::ldexp(std::frexp(value, &exponent), Bits);
  return scaled == std::round(scaled);
}

constexpr Rounding kRoundings[] = {
    {"8 bits (multiples of 1/255)", 2.0 / 255,
     [](double value) { return std::abs(value * 255 - std::round(value * 255)) < 1e-3; }},
    {"bfloat16", 0x1p-6, has_significant_bits<8>},
    {"half precision", 0x1p-9, has_significant_bits<11>},
};

/// Pairs each finite output with the inputs that an interleaved or a planar reader would take.
std::vector<Sample> gather(RgbView rgb, GrayView gray, bool planar) {
  const std::int64_t pixels = rgb.size.pixels();
  const std::int64_t channel_step = planar ? pixels : 1;
  std::vector<Sample> samples;
  for (std::int64_t pixel = 0; pixel < pixels; ++pixel) {
    const float* red = rgb.data + (planar ? pixel : 3 * pixel);
    const float output = *gray.at(pixel_position(pixel, gray.size));
    if (std::isfinite(output)) {
      samples.push_back({{red[0], red[channel_step], red[2 * channel_step], 1}, output});
    }
  }
  return samples;
}

/// Least squares. The normal equations of noise are well conditioned and need no pivoting.
Model fit(const std::vector<Sample>& samples) {
  std::array<std::array<double, 5>, 4> system{};
  for (const Sample& sample : samples) {
    for (int i = 0; i < 4; ++i) {
      for (int j = 0; j < 4; ++j) system[i][j] += sample.inputs[i] * sample.inputs[j];
      system[i][4] += sample.inputs[i] * sample.output;
    }
  }
  for (int pivot = 0; pivot < 4; ++pivot) {
    for (int i = 0; i < 4; ++i) {
      const double factor = i == pivot ? 0 : system[i][pivot] / system[pivot][pivot];
      for (int j = 0; j < 5; ++j) system[i][j] -= factor * system[pivot][j];
    }
  }
  Model model{};
  for (int i = 0; i < 4; ++i) model[i] = system[i][4] / system[i][i];
  return model;
}

double largest_residual(const std::vector<Sample>& samples, const Model& model) {
  double largest = 0;
  for (const Sample& sample : samples) {
    double residual = sample.output;
    for (int i = 0; i < 4; ++i) residual -= model[i] * sample.inputs[i];
    if (std::isnan(residual)) return INFINITY;
    largest = std::max(largest, std::abs(residual));
  }
  return largest;
}

/// Removes the samples that pile up on the lowest or highest output, and says so.
void take_out_clamped(std::vector<Sample>& samples, Sentences& findings) {
  const auto [lowest, highest] = std::ranges::minmax(samples, {}, &Sample::output);
  if (lowest.output == highest.output) return;
  const std::size_t pile = samples.size() / 100 + 1;
  for (const auto& [limit, side] : {std::pair{lowest.output, "below"}, {highest.output, "above"}}) {
    if (std::cmp_greater(std::ranges::count(samples, limit, &Sample::output), pile)) {
      std::erase_if(samples, [at = limit](const Sample& sample) { return sample.output == at; });
      findings.push_back(formatted("Results are clamped: none is {} {:.4g}.", side, limit + 0.0));
    }
  }
}

void describe_weights(const Model& found, const Model& expected, double slack,
                      Sentences& findings) {
  const auto matches = [&](int i, int j) { return std::abs(found[i] - expected[j]) <= slack; };
  std::array<bool, 3> explained = {matches(0, 0), matches(1, 1), matches(2, 2)};
  for (const auto& [i, j] : {std::pair{0, 2}, {0, 1}, {1, 2}}) {
    // A swap is still a swap when a weight is also a little off.
    const auto near = [&](int a, int b) { return std::abs(found[a] - expected[b]) < slack + 1e-3; };
    if (near(i, j) && near(j, i) && !near(i, i)) {
      findings.push_back(
          formatted("The {} and {} channels are swapped.", kChannelNames[i], kChannelNames[j]));
      explained[i] = matches(i, j);
      explained[j] = matches(j, i);
    }
  }
  for (int i = 0; i < 3; ++i) {
    if (explained[i]) continue;
    const int digits = std::abs(found[i] - expected[i]) < 0.9e-4 ? 6 : 4;
    findings.push_back(formatted("The {0} weight is {1:.{3}f}, expected {2:.{3}f}.",
                                 kChannelNames[i], found[i], expected[i], digits));
  }
  if (std::abs(found[3]) > 4 * slack) {
    findings.push_back(formatted("A constant {:.4g} is added to every result.", found[3]));
  }
}

/// The findings, if a weighted sum, perhaps clamped and rounded, accounts for every sample.
std::optional<Sentences> explain(std::vector<Sample> samples, const Model& expected) {
  Sentences findings;
  take_out_clamped(samples, findings);
  if (samples.size() < 100) return std::nullopt;

  const Model found = fit(samples);
  const double scale = std::max(1.0, std::abs(found[0]) + std::abs(found[1]) + std::abs(found[2]));
  const double residual = largest_residual(samples, found) / scale;
  if (residual <= kFloatError) {
    describe_weights(found, expected, kFloatError * scale, findings);
    return findings;
  }
  for (const Rounding& rounding : kRoundings) {
    if (residual <= rounding.error &&
        std::ranges::all_of(samples, rounding.holds, &Sample::output)) {
      findings.push_back(formatted("Results are rounded to {}.", rounding.name));
      describe_weights(found, expected, rounding.error * scale / 4, findings);
      return findings;
    }
  }
  return std::nullopt;
}

/// For kernels that go through integers, where other values wrap around.
std::optional<Sentences> explain_unit_range(std::vector<Sample> samples, const Model& expected) {
  // A few stray pixels could be missing from the unit range by chance.
  const auto is_far_off = [&](const Sample& sample) {
    return largest_residual({sample}, expected) > 0.01;
  };
  if (std::ranges::count_if(samples, is_far_off) < std::ssize(samples) / 100) return std::nullopt;
  std::erase_if(samples, [](const Sample& sample) {
    return std::ranges::min(sample.inputs) < 0 || std::ranges::max(sample.inputs) > 1;
  });
  auto findings = explain(std::move(samples), expected);
  if (findings) findings->emplace_back("Inputs outside [0, 1] are mishandled.");
  return findings;
}

std::optional<Sentences> explain_clamped_inputs(std::vector<Sample> samples,
                                                const Model& expected) {
  for (Sample& sample : samples) {
    for (double& input : sample.inputs) input = std::clamp(input, 0.0, 1.0);
  }
  std::erase_if(samples, [](const Sample& sample) {
    return std::ranges::count(sample.inputs, 0.0) == 3 ||
           std::ranges::count(sample.inputs, 1.0) == 4;
  });
  auto findings = explain(std::move(samples), expected);
  if (findings)
    findings->insert(findings->begin(), "Inputs are clamped to [0, 1] before weighting.");
  return findings;
}

}  // namespace

Sentences diagnose_values(RgbView rgb, GrayView gray, const Weights& weights) {
  const Model expected = {weights.red, weights.green, weights.blue, 0};
  const std::vector<Sample> samples = gather(rgb, gray, false);
  if (samples.size() < 100) {
    const auto is_written = [](float value) {
      return std::bit_cast<std::uint32_t>(value) != kPoisonBits;
    };
    if (std::count_if(gray.row(0), gray.row(gray.size.height), is_written) < 200) return {};
    return {"Ordinary inputs give NaN or Inf."};
  }

  if (auto findings = explain(samples, expected)) return *findings;
  if (auto findings = explain_clamped_inputs(samples, expected)) return *findings;
  if (auto findings = explain_unit_range(samples, expected)) return *findings;
  if (auto findings = explain(gather(rgb, gray, true), expected)) {
    findings->insert(findings->begin(),
                     "The input is read as three planes (RR..GG..BB..), but it is interleaved "
                     "(RGBRGB..).");
    return *findings;
  }
  return {kNoExplanation};
}

std::string diagnose_unwritten(const Verdict& verdict, Size size) {
  if (verdict.unwritten == size.pixels()) {
    return formatted("Nothing is written at {}, or the kernel adds to what its output held before.",
                     to_string(size));
  }
  const std::string pixels = counted(verdict.unwritten, "pixel");
  if (verdict.first_unwritten + verdict.unwritten == size.pixels()) {
    return formatted("The tail is dropped: {} at the end of {} left unwritten.", pixels,
                     to_string(size));
  }
  const Point first = pixel_position(verdict.first_unwritten, size);
  return formatted("{} left unwritten at {}, the first at ({}, {}).", pixels, to_string(size),
                   first.x, first.y);
}

}  // namespace lumascope
