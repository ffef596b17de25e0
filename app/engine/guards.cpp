#include "engine/guards.hpp"

#include "core/image.hpp"

namespace lumascope {
namespace {

constexpr Size kGuardSize{Layout::kGuardBytes / sizeof(float), 1};

struct Guard {
  GraySpan floats;
  std::uint32_t bits;
};

/// NaNs, so that a result made from them shows. They differ between input and output, since a
/// kernel that overruns both may carry the payload from one to the other.
std::array<Guard, 4> guards_of(const Workspace& workspace, int slot) {
  constexpr std::uint32_t kAroundInput = 0x7FC0BAD1;
  constexpr std::uint32_t kAroundOutput = 0x7FC0BAD2;
  const Layout& layout = workspace.layout;
  const auto at = [&](std::size_t offset) {
    return GraySpan::dense(workspace.floats_at(offset), kGuardSize);
  };
  return {{{at(layout.rgb_offset(slot) - Layout::kGuardBytes), kAroundInput},
           {at(layout.rgb_offset(slot) + layout.rgb_bytes()), kAroundInput},
           {at(layout.gray_offset(slot) - Layout::kGuardBytes), kAroundOutput},
           {at(layout.gray_offset(slot) + layout.gray_bytes()), kAroundOutput}}};
}

}  // namespace

void arm(Backend& backend, const Workspace& workspace, int slot) {
  for (const Guard& guard : guards_of(workspace, slot)) backend.fill(guard.floats, guard.bits);
  backend.fill(workspace.gray(slot), kPoisonBits);
  backend.wait();
}

std::int64_t count_overrun(Backend& backend, const Workspace& workspace, int slot) {
  std::int64_t changed = 0;
  GrayImage copy(kGuardSize);
  backend.wait();
  for (const Guard& guard : guards_of(workspace, slot)) {
    backend.copy(guard.floats, copy.span());
    backend.wait();
    changed += std::count_if(copy.view().row(0), copy.view().row(1), [&](float value) {
      return std::bit_cast<std::uint32_t>(value) != guard.bits;
    });
  }
  return changed;
}

}  // namespace lumascope
