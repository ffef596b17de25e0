#include "gfx/canvas_pass.hpp"

#include <algorithm>

namespace lumascope::gfx {
namespace {

constexpr std::uint32_t kRgbShader[] = {
#include "canvas.spv.inc"
};
constexpr std::uint32_t kLayeredShader[] = {
#include "canvas_layered.spv.inc"
};
constexpr Size kWorkgroup{32, 4};

struct PushConstants {
  Pane pane;
  int pixels_per_group;
  Size image;
};

/// As many as have one column of texels a thread under them, allowing for the filter's skirts.
int pixels_per_group(float texels_per_pixel) {
  const float fitting = (kWorkgroup.pixels() - 2) / texels_per_pixel - 1;
  return std::clamp(static_cast<int>(fitting), 1, kWorkgroup.width);
}

constexpr auto kSampled = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
constexpr auto kStorage = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;

}  // namespace

CanvasPass::CanvasPass(const Gpu& gpu, std::uint32_t slots)
    : device_(gpu.device()),
      bindings_(device_, {kSampled, kSampled, kSampled, kStorage}, sizeof(PushConstants),
                VK_FILTER_NEAREST, slots) {}

Pipeline CanvasPass::make_pipeline(bool layered, Content content) const {
  const Shader shader = layered ? Shader(device_, kLayeredShader) : Shader(device_, kRgbShader);
  const VkSpecializationMapEntry entry{0, 0, sizeof(content)};
  const VkSpecializationInfo constants{1, &entry, sizeof(content), &content};
  VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                   .stage = shader.as(VK_SHADER_STAGE_COMPUTE_BIT),
                                   .layout = bindings_.layout()};
  info.stage.pSpecializationInfo = &constants;
  VkPipeline pipeline = nullptr;
  check(vkCreateComputePipelines(device_, nullptr, 1, &info, nullptr, &pipeline),
        "vkCreateComputePipelines");
  return {pipeline, {device_}};
}

void CanvasPass::record(VkCommandBuffer commands, std::uint32_t slot, const Pictures& pictures,
                        std::span<const Pane> panes, const Image& frame) {
  bindings_.write(slot, {&pictures.source(), &pictures.result(), &pictures.marks(), &frame});

  const bool layered = pictures.source().layers() > 1;
  bindings_.bind(commands, VK_PIPELINE_BIND_POINT_COMPUTE, slot);
  for (const Pane& pane : panes) {
    if (pane.area.size.width <= 0 || pane.area.size.height <= 0) continue;
    Pipeline& pipeline = pipelines_[{layered, pane.content}];
    if (!pipeline) pipeline = make_pipeline(layered, pane.content);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.get());
    const PushConstants constants{pane, pixels_per_group(pane.texels_per_pixel),
                                  pictures.result().size()};
    bindings_.push(commands, constants);
    vkCmdDispatch(commands, ceil_div(pane.area.size.width, constants.pixels_per_group),
                  ceil_div(pane.area.size.height, kWorkgroup.height), 1);
  }
}

}  // namespace lumascope::gfx
