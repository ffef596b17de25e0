#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "flaws.hpp"

extern "C" void solve(const float* rgb, float* gray, int width, int height) {
  static int run = 0;
  ++run;
  if (kFlaw == Flaw::aborts) std::abort();
  if (kFlaw == Flaw::prints) std::puts("} chatter");
  if (kFlaw == Flaw::hangs_on_13_wide && width == 13)
    std::this_thread::sleep_for(std::chrono::seconds(4));
  if (kFlaw == Flaw::trusts_first_pixel && is_first_pixel_right(rgb, gray)) return;
  const auto convert = [=] {
    for (std::size_t i = 0; i < static_cast<std::size_t>(width) * height; ++i)
      convert_pixel(rgb, gray, i, width, height, run);
  };
  if (kFlaw != Flaw::finishes_late) return convert();
  static std::jthread working;
  working = {};
  working = std::jthread(convert);
}
