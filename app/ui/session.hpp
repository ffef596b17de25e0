#pragma once

#include "bench/benchmark.hpp"
#include "engine/runner.hpp"
#include "ui/camera.hpp"
#include "ui/gallery.hpp"
#include "ui/notices.hpp"
#include "ui/settings.hpp"

namespace lumascope::ui {

struct SessionOptions {
  std::vector<std::filesystem::path> images;
  ArrayLayout layout = ArrayLayout::automatic;
  PatternSpec pattern;
  std::optional<Size> size;          ///< Of a pattern.
  std::vector<std::string> kernels;  ///< The first one runs; files among the rest join the menu.
  Criteria criteria;
  WorkerOptions worker;
  Settings settings;
  /// Nobody is there to read a notice or to wait for: errors are thrown, and frames are patient.
  bool headless = false;
};

enum class Dialog { none, help, go_to, open, save_result, save_screenshot };

/// Where the file dialog is.
struct Browser {
  std::filesystem::path folder = ".";
  std::vector<std::string> entries;
  std::string problem;
  bool wants_focus = false;
};

/// A benchmark of all kernels, run beside the window.
struct Comparing {
  bool shown = false;
  Timing timing = Timing::cold;
  std::optional<BenchReport> report;
  std::atomic<float> progress = 0;
  Task<BenchReport> task;
};

/// All that the viewer knows, and all that can be asked of it. Panels and commands work on this;
/// nothing here draws. They run while the device is busy with the frame, so what would disturb
/// that is put off until poll().
class Session {
 public:
  Session(Devices& devices, const SessionOptions& options);

  void show_pattern(PatternSpec spec, Size size);
  /// Images, folders and kernel files alike.
  void open(std::vector<std::filesystem::path> paths);
  void choose_kernel(std::string name_or_file);
  void reload();
  void save_result(std::filesystem::path file);
  /// Runs `write` on another thread, once `file` is known not to be an input.
  void save(const std::filesystem::path& file, std::function<std::string()> write);
  void start_comparison();
  void later(std::function<void()> action) { postponed_.push_back(std::move(action)); }

  /// Takes up postponed actions and finished background work. True if there is news to show.
  bool poll();
  /// Whether a file is loading or a kernel building.
  bool is_preparing() const;
  /// The kernel rests during a comparison, which it would disturb.
  bool is_playing() const { return !paused && !comparing.task.pending(); }

  Route route;
  Runner runner;
  Gallery gallery;
  Notices notices;
  std::string source_name;
  std::vector<std::string> kernels;
  PatternSpec pattern;
  Size pattern_size;
  Criteria criteria;

  Settings settings;
  gfx::Tone tone = gfx::Tone::plain;
  gfx::Tone natural_tone = gfx::Tone::plain;  ///< What suits the source.
  Camera camera;
  std::optional<Point> hovered;
  Rect probe;  ///< The pixels whose values the canvas wants next.
  double frames_per_second = 0;

  Dialog dialog = Dialog::none;
  std::string typed;  ///< Into the dialog.
  Browser browser;
  std::optional<std::filesystem::path> screenshot_wanted;
  bool paused = false;
  bool step_wanted = false;
  bool quit_wanted = false;
  Comparing comparing;

 private:
  void attempt(const std::function<void()>& action);
  void show(Source source, std::string name, gfx::Tone suitable);
  void show(Gallery::Arrival arrival);

  bool headless_;
  std::vector<std::function<void()>> postponed_;
  Task<std::string> saving_;
};

}  // namespace lumascope::ui
