#pragma once

/// Compiles a function for AVX2 with FMA. Call it only if has_avx2().
#define LUMASCOPE_AVX2 gnu::target("avx2,fma")

namespace lumascope {

inline bool has_avx2() {
  return __builtin_cpu_supports("avx2") != 0 && __builtin_cpu_supports("fma") != 0;
}

/// Runs `loop` inlined into code for the widest vectors that this processor has.
template <class Loop>
void vectorised(const Loop& loop) {
  if (!has_avx2()) return loop();
  struct Wide {
    [[LUMASCOPE_AVX2, gnu::flatten]] static void run(const Loop& inlined) { inlined(); }
  };
  Wide::run(loop);
}

}  // namespace lumascope
