#include <gtest/gtest.h>

#include <cstdlib>

#include "gfx/instance.hpp"

/// Every test runs under Vulkan's validation layers, and any message from them is a failure.
int main(int argc, char** argv) {
  setenv("LUMASCOPE_VALIDATE", "1", 1);
  testing::InitGoogleTest(&argc, argv);
  const int status = RUN_ALL_TESTS();
  return lumascope::gfx::validation_message_count() == 0 ? status : EXIT_FAILURE;
}
