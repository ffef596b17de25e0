#include "gfx/canvas_pass.hpp"

namespace lumascope::gfx {
namespace {

constexpr std::uint32_t kRgbShader[] = {
#include "canvas.spv.inc"
};
constexpr std::uint32_t kLayeredShader[] = {
#include "canvas_layered.spv.inc"
};
constexpr int kThreads = 128;

struct PushConstants {
  Pane pane;
  int pixels_per_group;
};

/// As many as have one column of texels a thread under them, allowing for the filter's skirts.
int pixels_per_group(float texels_per_pixel) {
  if (texels_per_pixel <= 1) return kThreads;
  return std::max(1, static_cast<int>((kThreads - 2) / texels_per_pixel - 1));
}

constexpr auto kSampled = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
constexpr auto kStorage = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;

}  // namespace

CanvasPass::CanvasPass(const Gpu& gpu, std::uint32_t slots)
    : device_(gpu.device()),
      bindings_(device_, {kSampled, kSampled, kSampled, kStorage}, sizeof(PushConstants), VK_FILTER_NEAREST, slots) {}

Pipeline CanvasPass::make_pipeline(std::span<const std::uint32_t> code) const {
  const Shader shader(device_, code);
  const VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = shader.as(VK_SHADER_STAGE_COMPUTE_BIT),
      .layout = bindings_.layout()};
  VkPipeline pipeline = nullptr;
  check(vkCreateComputePipelines(device_, nullptr, 1, &info, nullptr, &pipeline),
        "vkCreateComputePipelines");
  return {pipeline, {device_}};
}

void CanvasPass::record(VkCommandBuffer commands, std::uint32_t slot, const Pictures& pictures,
                        std::span<const Pane> panes, const Image& frame) {
  bindings_.write(slot, {&pictures.source(), &pictures.result(), &pictures.marks(), &frame});

  const bool layered = pictures.source().layers() > 1;
  Pipeline& pipeline = layered ? for_layered_source_ : for_rgb_source_;
  if (!pipeline) pipeline = layered ? make_pipeline(kLayeredShader) : make_pipeline(kRgbShader);
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.get());
  bindings_.bind(commands, VK_PIPELINE_BIND_POINT_COMPUTE, slot);
  for (const Pane& pane : panes) {
    if (pane.area.size.width <= 0 || pane.area.size.height <= 0) continue;
    const PushConstants constants{pane, pixels_per_group(pane.texels_per_pixel)};
    bindings_.push(commands, constants);
    vkCmdDispatch(commands, ceil_div(pane.area.size.width, constants.pixels_per_group), pane.area.size.height, 1);
  }
}

}  // namespace lumascope::gfx
