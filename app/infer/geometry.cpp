// The grid and the block: what each axis runs along, and how many pixels a thread takes.

#include <cmath>

#include "infer/names.hpp"
#include "infer/study.hpp"

namespace lumascope::infer {
namespace {

using Extent = Axis::Extent;

constexpr int kMostThreads = 1024;

std::string on_axis(const char* variable, int axis) {
  return formatted("{}.{}", variable, axis == 0 ? 'x' : 'y');
}

/// Reads the launch from the address that results are stored at.
class Surveyor {
 public:
  explicit Surveyor(Study& study)
      : study_(study), reading_(study.reading), numbers_(study.numbers_for({1, 1})) {
    const Formats& formats = reading_.problem.formats;
    const int step = reading_.result.step == 0 ? formats.input.channels() : reading_.result.step;
    pixel_bytes_ = step * formats.output.sample_bytes();
    // In an image one pixel wide, a row is a step of one pixel too.
    for (const Argument& argument : reading_.arguments) {
      const double shared = reading_.result.shared_pitch_unit;
      if (is_pitch(argument.role))
        numbers_[argument.name] = pixel_bytes_ / (shared > 0 ? shared : argument.unit);
    }
    address_ = widest(study.image_stores(), numbers_).value_or(Access{}).address;
  }

  void find_axes() {
    const auto uses = [&](const char* name) { return study_.behaviour.names.contains(name); };
    reading_.dimensions = uses("threadIdx.y") || uses("blockIdx.y") ? 2 : 1;
    reading_.has_bounds_check = !study_.behaviour.bounds.empty();
    std::array<Axis, 2>& axes = reading_.axes;
    if (!address_.has_any(is_position)) {
      axes[0].extent = reading_.dimensions == 1 ? Extent::pixels : Extent::width;
      axes[1].extent = reading_.dimensions == 1 ? Extent::none : Extent::height;
      return;
    }
    for (const int axis : {0, 1}) {
      if (!address_.has(on_axis("blockIdx", axis)) || (axis == 1 && is_flattened())) continue;
      const double of_one = pixels_per("blockIdx", axis, 1);
      const double growth = pixels_per("blockIdx", axis, 2) - of_one;
      axes[axis] = {extent_of(axis), growth > 0 ? growth : 1, growth > 0 ? 0 : of_one};
      if (of_one <= 0) axes[axis].per_block = 0;
      axes[axis].must_divide = growth > 0 && !is_told(axes[axis].extent);
    }
    reading_.walks_columns =
        row_extent([](const auto& name) { return name == "threadIdx.x"; }).has_value();
  }

  Size usual_block() {
    Size block = reading_.axes[1].extent == Extent::none ? Size{256, 1} : Size{16, 16};
    for (const int axis : {0, 1}) {
      int& threads = axis == 0 ? block.width : block.height;
      const double per_block = reading_.axes[axis].per_block;
      const double per_thread = pixels_per("threadIdx", axis, 1);
      const std::set<std::string>& used = study_.behaviour.names;
      if (!used.contains(on_axis("threadIdx", axis)) && !used.contains(on_axis("blockDim", axis)) &&
          address_.has_any(is_position)) {
        threads = 1;
      } else if (per_block > 1 && per_thread > 0) {
        const int most =
            study_.behaviour.has_loop && axis == 0 && block.height == 1 ? threads : kMostThreads;
        threads = static_cast<int>(std::clamp<double>(per_block / per_thread, 1, most));
      }
    }
    // The threads of a tile's rows then come back for more rows.
    block.height = std::min(block.height, std::max(1, kMostThreads / block.width));
    return block;
  }

  /// `out[blockIdx.x * width + threadIdx.x]`, with no loop.
  bool is_block_a_row() const {
    return reading_.axes[0].extent == Extent::height && reading_.axes[1].extent == Extent::none &&
           address_.has("threadIdx.x") && !reading_.walks_columns && !address_.has_any(is_turn);
  }

  /// A count with a vague name may be of vectors or of samples, as its comparison shows.
  void scale_count() {
    const Axis& axis = reading_.axes[0];
    for (Argument& count : reading_.arguments) {
      if (count.role != Role::pixels || !count.is_guess || axis.extent != Extent::pixels) continue;
      std::vector<double> scales;
      for (const Polynomial& bound : study_.behaviour.bounds) {
        Numbers without = numbers_;
        without[count.name] = 0;
        const double scale = -step_of(bound, "blockIdx.x", numbers_) /
                             step_of(bound, count.name, without) /
                             (axis.per_block > 0 ? axis.per_block : axis.per_thread);
        if (std::isfinite(scale) && scale > 0) scales.push_back(scale);
      }
      if (scales.empty() ||
          std::ranges::any_of(scales, [](double s) { return std::abs(s - 1) < 1e-9; }))
        continue;
      count.role = Role::value;
      count.value = Polynomial::unknown("pixels") * scales.front();
    }
  }

 private:
  double pixels_per(const char* variable, int axis, int threads) const {
    Numbers numbers = numbers_;
    numbers[on_axis("blockDim", axis)] = threads;
    return std::abs(step_of(address_, on_axis(variable, axis), numbers)) / pixel_bytes_;
  }

  /// If such an unknown is multiplied by one side of the image, it runs along the other.
  std::optional<Extent> row_extent(const Polynomial::Test& is_it) const {
    for (const auto& [factors, coefficient] : address_.terms()) {
      if (std::ranges::none_of(factors, is_it)) continue;
      for (const std::string& factor : factors) {
        const Argument* argument = study_.argument(factor.substr(0, factor.find('.')));
        const Role role = argument == nullptr ? Role::unknown : argument->role;
        if (role == Role::height || (role == Role::size && factor.ends_with('y')))
          return Extent::width;
        if (role == Role::width || role == Role::size || is_pitch(role)) return Extent::height;
      }
    }
    return std::nullopt;
  }

  /// A grid in two dimensions that is counted through as one long row.
  bool is_flattened() const {
    return address_.has("gridDim.x") && !row_extent(is_position) &&
           std::ranges::any_of(study_.behaviour.bounds, [](const Polynomial& bound) {
             return bound.has("blockIdx.x") && bound.has("blockIdx.y");
           });
  }

  Extent extent_of(int axis) const {
    const std::string own = on_axis("blockIdx", axis);
    if (const auto rows = row_extent([&](const auto& name) { return name == own; })) return *rows;
    const auto rows = row_extent([&](const std::string& name) {
      return is_turn(name) || name == on_axis("blockIdx", 1 - axis);
    });
    if (rows) return *rows == Extent::height ? Extent::width : Extent::height;
    // With no width to go by, the grid's own is the image's.
    if (!address_.has(on_axis("blockIdx", 1 - axis)) || is_flattened()) return Extent::pixels;
    return axis == 0 ? Extent::width : Extent::height;
  }

  bool is_told(Extent extent) const {
    const auto has = [&](Role role) { return reading_.find(role) != nullptr; };
    const bool has_both = has(Role::size) || (has(Role::width) && has(Role::height));
    return has_both || has(Role::pixels) || (extent == Extent::width && has(Role::width)) ||
           (extent == Extent::height && has(Role::height)) || reading_.has_bounds_check;
  }

  Study& study_;
  Reading& reading_;
  Numbers numbers_;
  double pixel_bytes_ = 1;
  Polynomial address_;
};

std::optional<int> count_of(const Value& value) {
  const double count = value.number.constant().value_or(0);
  return count >= 1 && count < 1e7 ? std::optional(static_cast<int>(count)) : std::nullopt;
}

std::optional<Size> own_block(const Entry& entry) {
  if (!entry.launch || entry.launch->configuration.size() < 2) return std::nullopt;
  const Value& block = entry.launch->configuration[1];
  const std::optional<int> x = count_of(block.parts.empty() ? block : block.parts[0]);
  const std::optional<int> y = block.parts.size() > 1 ? count_of(block.parts[1]) : 1;
  return x && y ? std::optional(Size{*x, *y}) : std::nullopt;
}

/// Within `__launch_bounds__`, which a kernel in one dimension usually means to reach.
Size within_bounds(Size block, const Study& study) {
  const Tokens head = study.entry.kernel->head;
  Cursor cursor(head.subspan(find_outside(head, "__launch_bounds__")));
  if (!cursor.take("__launch_bounds__")) return block;
  const Tokens first = Cursor(cursor.take_bracketed()).take_until(",");
  const int most =
      count_of(study.entry.make_walker(study.program).evaluate(first)).value_or(kMostThreads);
  if (block.height == 1)
    return {study.reading.axes[0].per_block > 0 ? std::min(block.width, most) : most, 1};
  const int width = std::min(block.width, most);
  return {width, std::min(block.height, most / width)};
}

int dynamic_shared_bytes(const Study& study) {
  const Reading& reading = study.reading;
  const bool has_any = std::ranges::any_of(study.program.declarations, [&](const Declaration& one) {
    const bool is_used = &one == study.entry.kernel ||
                         (!one.names.empty() && study.behaviour.names.contains(one.names[0]));
    return is_used && has_part(spell(one.tokens), {"extern __shared__", "__shared__ extern"});
  });
  if (!has_any) return 0;
  const std::optional<HostLaunch>& launch = study.entry.launch;
  const int own = launch && launch->configuration.size() > 2
                      ? count_of(launch->configuration[2]).value_or(0)
                      : 0;
  if (own > 0 && reading.block == own_block(study.entry)) return own;
  // Room for the block's pixels as four floats each, as far as any GPU allows without asking.
  const double pixels = static_cast<double>(reading.block.pixels()) * reading.axes[0].per_thread *
                        reading.axes[1].per_thread;
  return std::max(own, static_cast<int>(std::min(16 * pixels, 48.0 * 1024)));
}

}  // namespace

void find_geometry(Study& study) {
  Reading& reading = study.reading;
  const LaunchFlags& flags = study.flags;
  Surveyor surveyor(study);
  surveyor.find_axes();
  surveyor.scale_count();
  reading.block_is_row = !flags.block && surveyor.is_block_a_row();
  reading.block = flags.block.value_or(
      own_block(study.entry).value_or(within_bounds(surveyor.usual_block(), study)));
  if (flags.per_thread)
    reading.axes[0] = {reading.axes[0].extent, static_cast<double>(*flags.per_thread)};
  for (Axis& axis : reading.axes) axis.must_divide &= !flags.block;
  reading.shared_bytes = flags.shared_bytes.value_or(dynamic_shared_bytes(study));
}

}  // namespace lumascope::infer
