#include "gfx/canvas_pass.hpp"

namespace lumascope::gfx {
namespace {

constexpr std::uint32_t kRgbShader[] = {
#include "canvas.spv.inc"
};
constexpr std::uint32_t kLayeredShader[] = {
#include "canvas_layered.spv.inc"
};
constexpr Size kWorkgroup{16, 8};

constexpr auto kSampled = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
constexpr auto kStorage = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
constexpr auto kCompute = VK_SHADER_STAGE_COMPUTE_BIT;
/// Source, result, marks, frame.
constexpr std::array<VkDescriptorSetLayoutBinding, 4> kBindings{{{0, kSampled, 1, kCompute},
                                                                 {1, kSampled, 1, kCompute},
                                                                 {2, kSampled, 1, kCompute},
                                                                 {3, kStorage, 1, kCompute}}};

}  // namespace

CanvasPass::CanvasPass(const Gpu& gpu, std::uint32_t slots) : device_(gpu.device()), sets_(slots) {
  create(sampler_, vkCreateSampler, device_,
         {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
          .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
          .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE});
  create(set_layout_, vkCreateDescriptorSetLayout, device_,
         {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
          .bindingCount = kBindings.size(),
          .pBindings = kBindings.data()});
  const std::array<VkDescriptorPoolSize, 2> sizes{{{kSampled, 3 * slots}, {kStorage, slots}}};
  create(pool_, vkCreateDescriptorPool, device_,
         {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
          .maxSets = slots,
          .poolSizeCount = sizes.size(),
          .pPoolSizes = sizes.data()});
  const std::vector layouts(slots, set_layout_.get());
  const VkDescriptorSetAllocateInfo sets{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = pool_.get(),
                                         .descriptorSetCount = slots,
                                         .pSetLayouts = layouts.data()};
  check(vkAllocateDescriptorSets(device_, &sets, sets_.data()), "vkAllocateDescriptorSets");
  const VkPushConstantRange constants{kCompute, 0, sizeof(Pane)};
  create(layout_, vkCreatePipelineLayout, device_,
         {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
          .setLayoutCount = 1,
          .pSetLayouts = layouts.data(),
          .pushConstantRangeCount = 1,
          .pPushConstantRanges = &constants});
}

CanvasPass::Pipeline CanvasPass::make_pipeline(std::span<const std::uint32_t> code) const {
  Owned<VkShaderModule, vkDestroyShaderModule> shader;
  create(shader, vkCreateShaderModule, device_,
         {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
          .codeSize = code.size_bytes(),
          .pCode = code.data()});
  const VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = kCompute,
                .module = shader.get(),
                .pName = "main"},
      .layout = layout_.get()};
  VkPipeline pipeline = nullptr;
  check(vkCreateComputePipelines(device_, nullptr, 1, &info, nullptr, &pipeline),
        "vkCreateComputePipelines");
  return {pipeline, {device_}};
}

void CanvasPass::record(VkCommandBuffer commands, std::uint32_t slot, const Pictures& pictures,
                        std::span<const Pane> panes, const Image& frame) {
  const std::array images = {&pictures.source(), &pictures.result(), &pictures.marks(), &frame};
  for (const VkDescriptorSetLayoutBinding& binding : kBindings) {
    const VkDescriptorImageInfo image{sampler_.get(), images[binding.binding]->view(),
                                      VK_IMAGE_LAYOUT_GENERAL};
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = sets_[slot],
                                     .dstBinding = binding.binding,
                                     .descriptorCount = 1,
                                     .descriptorType = binding.descriptorType,
                                     .pImageInfo = &image};
    vkUpdateDescriptorSets(device_, 1, &write, 0, nullptr);
  }

  const bool layered = pictures.source().layers() > 1;
  Pipeline& pipeline = layered ? for_layered_source_ : for_rgb_source_;
  if (!pipeline) pipeline = layered ? make_pipeline(kLayeredShader) : make_pipeline(kRgbShader);
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.get());
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_.get(), 0, 1,
                          &sets_[slot], 0, nullptr);
  for (const Pane& pane : panes) {
    if (pane.area.size.width <= 0 || pane.area.size.height <= 0) continue;
    vkCmdPushConstants(commands, layout_.get(), kCompute, 0, sizeof(pane), &pane);
    vkCmdDispatch(commands, ceil_div(pane.area.size.width, kWorkgroup.width),
                  ceil_div(pane.area.size.height, kWorkgroup.height), 1);
  }
}

}  // namespace lumascope::gfx
