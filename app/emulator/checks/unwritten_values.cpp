#include "emulator/checks/unwritten_values.hpp"

#include "core/size.hpp"

namespace lumascope::emulator {

void UnwrittenValues::begin_launch(const LaunchState& state) {
  fresh_.assign(state.code.register_bytes / kSlotBytes, {~Mask{0}});
  is_preset_.assign(fresh_.size(), false);
  const auto mark_preset = [&](Slot slot) {
    fresh_[slot / kSlotBytes] = {};
    is_preset_[slot / kSlotBytes] = true;
  };
  mark_preset(kNoSlot);
  for (const Preset& preset : state.code.presets) mark_preset(preset.slot);
  taints_.resize(fresh_.size() *
                 ceil_div<std::int64_t>(product_of(state.launch.shape.block), kLanes));
  origin_at_.assign(state.code.instructions.size(), 0);
}

void UnwrittenValues::begin_block() {
  for (auto to = taints_.begin(); to != taints_.end();) to = std::ranges::copy(fresh_, to).out;
  detours_ = {};
  first_exit_ = early_exit_ = std::nullopt;
}

void UnwrittenValues::exit(const Instruction& instruction) {
  if (!first_exit_) first_exit_ = instruction.site;
}

UnwrittenValues::Taint UnwrittenValues::taint_of(const Warp& warp, const Instruction& instruction,
                                                 Slot slot) {
  Taint taint = at(warp, slot);
  if ((taint.lanes & warp.active) != 0 && taint.origin == 0)
    taint.origin = origin_of(warp, instruction, std::countr_zero(taint.lanes & warp.active),
                             nullptr, 0, false);
  return taint;
}

void UnwrittenValues::set(const Warp& warp, Slot slot, Mask lanes, Taint taint) {
  if (slot == kNoSlot) return;
  Taint& own = at(warp, slot);
  own.lanes = (own.lanes & ~lanes) | (taint.lanes & lanes);
  if ((taint.lanes & lanes) != 0) own.origin = taint.origin;
}

void UnwrittenValues::begin_detour(const Warp& warp, const Instruction& instruction, Taint taint) {
  const std::vector<Instruction>& code = warp.block.state.code.instructions;
  // It ends where all the ways that leave it meet again. A variable that any of them sets depends
  // on the choice, even in a lane that goes the other way.
  const Instruction* end = &instruction + 1;
  for (const Instruction* one = &instruction; one < end; ++one) {
    if (one->flow == Flow::branch) end = std::max(end, &code[one->number]);
    if (one->flow == Flow::exit) end = code.data() + code.size();
    for (const Slot out : one->out) set(warp, out, taint.lanes, taint);
  }
  Detour& detour = detours_[warp.index];
  detour = {{detour.taint.lanes | taint.lanes, taint.origin},
            detour.taint.lanes == 0 ? end : std::max(detour.end, end)};
}

UnwrittenValues::Taint UnwrittenValues::on_detour(const Warp& warp,
                                                  const Instruction& instruction) {
  Detour& detour = detours_[warp.index];
  if (detour.taint.lanes != 0 && &instruction >= detour.end) detour.taint.lanes &= ~warp.active;
  return {detour.taint.lanes & warp.active, detour.taint.origin};
}

UnwrittenValues::Taint UnwrittenValues::misled(const Warp& warp, const Instruction& instruction) {
  const Taint address = taint_of(warp, instruction, instruction.address);
  const Taint detour = on_detour(warp, instruction);
  return {(address.lanes & warp.active) | detour.lanes,
          detour.lanes != 0 ? detour.origin : address.origin};
}

void UnwrittenValues::follow(const Warp& warp, const Instruction& instruction, Mask any) {
  if (instruction.blend == Blend::memory) return;
  const bool gathers = instruction.blend == Blend::gathers;
  if (any == 0) return set(warp, instruction.out[0], warp.active, {});

  Taint result;
  Mask all = ~Mask{0};
  for (const Slot slot : instruction.in) {
    const Taint one = taint_of(warp, instruction, slot);
    if ((one.lanes & warp.active) != 0 || (gathers && one.lanes != 0))
      result.origin = std::max(result.origin, one.origin);
    result.lanes |= one.lanes;
    if (!is_preset_[slot / kSlotBytes]) all &= one.lanes;
  }
  const auto lanes_of = [&](int index) { return at(warp, instruction.in[index]).lanes; };
  if (instruction.blend == Blend::packs) result.lanes &= all;
  if (instruction.blend == Blend::selects) {
    const Mask first = warp.truth(instruction.in[2]);
    result.lanes = (lanes_of(0) & first) | (lanes_of(1) & ~first) | lanes_of(2);
  }
  if (gathers) {
    result.lanes = lanes_of(1);
    for_each_lane(warp.active, [&](int lane) {
      result.lanes |= (lanes_of(0) >> warp.lanes(instruction.in[1])[lane] % kLanes & 1U) << lane;
    });
  }
  if (const Taint detour = on_detour(warp, instruction); detour.lanes != 0)
    result = {result.lanes | detour.lanes, detour.origin};
  set(warp, instruction.out[0], warp.active, result);
}

std::uint32_t UnwrittenValues::origin_of(const Warp& warp, const Instruction& instruction, int lane,
                                         const Region* region, std::uint64_t offset,
                                         bool is_update) {
  const LaunchState& state = warp.block.state;
  std::uint32_t& known = origin_at_[&instruction - state.code.instructions.data()];
  if (known != 0) return known;
  Hazard hazard{.kind = Hazard::Kind::uninitialised,
                .lines = {warp.site_of(instruction)},
                .witnesses = {warp.witness(lane, instruction)}};
  if (region == nullptr) {
    hazard.subject = "a variable";
    hazard.what = formatted(
        "An uninitialised value: on @1, {} uses a variable that was never set, and what the kernel "
        "stores depends on it.",
        warp.name_thread(lane));
    hazard.cure =
        "Give the variable a value where it is declared. A shuffle from a thread that has left "
        "gives no value either.";
  } else {
    const bool is_shared = region->space == Space::shared;
    hazard.subject = region->name;
    hazard.what = formatted(
        "Uninitialised {} memory: on @1, {} {} byte {} of {}, which nobody wrote, and what the "
        "kernel stores depends on it.",
        is_shared                       ? "shared"
        : region->space == Space::local ? "local"
                                        : "global",
        warp.name_thread(lane), is_update ? "adds to" : "reads",
        grouped(static_cast<std::int64_t>(offset)), state.name_of(*region));
    hazard.cure = is_shared ? "Shared memory is never cleared for you. Write every element that "
                              "will be read, then call __syncthreads()."
                            : "It does not start as zero. Set it before it is read or added to.";
    // Of the buffers with no values, only an output has guard bands.
    if (region->space == Space::global && region->slack > 0)
      hazard.cure += " A bare kernel that is meant to update its image needs --arg NAME=in_place.";
    if (is_shared && early_exit_ && !is_update) {
      hazard.what += " Some threads of the block had left on @2, before the barrier.";
      hazard.cure =
          "Let every thread load its part of the tile and reach __syncthreads(). Return only after "
          "that.";
      hazard.other_lines = {state.code.sites[*early_exit_]};
    }
  }
  origins_.push_back(std::move(hazard));
  is_reported_.push_back(false);
  return known = origins_.size() - 1;
}

void UnwrittenValues::report(const Warp& warp, std::uint32_t origin) {
  if (is_reported_[origin]) return;
  is_reported_[origin] = true;
  warp.block.state.log.add(origins_[origin]);
}

}  // namespace lumascope::emulator
