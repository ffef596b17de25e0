#include "mistakes.hpp"

extern "C" void solve(const IN* rgb, OUT* gray, int width, int height) {
  const Call call = call_for(rgb, gray, width, height);
  for (std::int64_t i = 0; i < call.count; ++i) run_thread(call, i);
}
