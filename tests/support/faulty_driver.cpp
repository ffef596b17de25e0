// Preloaded into the program, this makes Vulkan fail to present in one of the ways that real
// drivers do. Build it with CRASHES or REFUSES_SWAPCHAIN defined.

#include <csignal>

// NOLINTBEGIN(readability-identifier-naming)
#ifdef CRASHES
extern "C" int vkGetPhysicalDeviceSurfaceSupportKHR() {
  return std::raise(SIGSEGV);
}
#endif

#ifdef REFUSES_SWAPCHAIN
extern "C" int vkCreateSwapchainKHR() {
  constexpr int kInitializationFailed = -3;
  return kInitializationFailed;
}
#endif
// NOLINTEND(readability-identifier-naming)
