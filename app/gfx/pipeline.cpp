#include "gfx/pipeline.hpp"

namespace lumascope::gfx {

Bindings::Bindings(VkDevice device, std::vector<VkDescriptorType> types,
                   std::uint32_t constant_bytes, VkFilter filter, std::uint32_t sets)
    : device_(device), types_(std::move(types)), sets_(sets) {
  const auto count = static_cast<std::uint32_t>(types_.size());
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  std::vector<VkDescriptorPoolSize> sizes;
  for (std::uint32_t i = 0; i < count; ++i) {
    bindings.push_back({i, types_[i], 1, VK_SHADER_STAGE_COMPUTE_BIT});
    sizes.push_back({types_[i], sets});
  }
  // A glyph at the edge of the font atlas must blend with nothing, as the others do.
  create(sampler_, vkCreateSampler, device,
         {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
          .magFilter = filter,
          .minFilter = filter,
          .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER,
          .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER});
  create(set_layout_, vkCreateDescriptorSetLayout, device,
         {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
          .bindingCount = count,
          .pBindings = bindings.data()});
  create(pool_, vkCreateDescriptorPool, device,
         {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
          .maxSets = sets,
          .poolSizeCount = count,
          .pPoolSizes = sizes.data()});

  const std::vector layouts(sets, set_layout_.get());
  const VkDescriptorSetAllocateInfo all{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
                                        pool_.get(), sets, layouts.data()};
  check(vkAllocateDescriptorSets(device, &all, sets_.data()), "vkAllocateDescriptorSets");
  const VkPushConstantRange constants{VK_SHADER_STAGE_COMPUTE_BIT, 0, constant_bytes};
  create(layout_, vkCreatePipelineLayout, device,
         {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
          .setLayoutCount = 1,
          .pSetLayouts = layouts.data(),
          .pushConstantRangeCount = 1,
          .pPushConstantRanges = &constants});
}

Pipeline Bindings::make_pipeline(std::span<const std::uint32_t> code, int variant) const {
  Owned<VkShaderModule, vkDestroyShaderModule> shader;
  create(shader, vkCreateShaderModule, device_,
         {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
          .codeSize = code.size_bytes(),
          .pCode = code.data()});
  const VkSpecializationMapEntry entry{0, 0, sizeof(variant)};
  const VkSpecializationInfo constants{1, &entry, sizeof(variant), &variant};
  const VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = shader.get(),
                .pName = "main",
                .pSpecializationInfo = &constants},
      .layout = layout_.get()};
  VkPipeline pipeline = nullptr;
  check(vkCreateComputePipelines(device_, nullptr, 1, &info, nullptr, &pipeline),
        "vkCreateComputePipelines");
  return {pipeline, {device_}};
}

void Bindings::write(std::uint32_t set, std::initializer_list<const Image*> images,
                     VkBuffer buffer) const {
  const VkDescriptorBufferInfo whole_buffer{buffer, 0, VK_WHOLE_SIZE};
  for (std::uint32_t binding = 0; binding < types_.size(); ++binding) {
    VkImageView view = binding < images.size() ? images.begin()[binding]->view() : nullptr;
    const VkDescriptorImageInfo image{sampler_.get(), view, VK_IMAGE_LAYOUT_GENERAL};
    const VkWriteDescriptorSet one{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .dstSet = sets_[set],
                                   .dstBinding = binding,
                                   .descriptorCount = 1,
                                   .descriptorType = types_[binding],
                                   .pImageInfo = &image,
                                   .pBufferInfo = &whole_buffer};
    vkUpdateDescriptorSets(device_, 1, &one, 0, nullptr);
  }
}

void Bindings::bind(VkCommandBuffer commands, std::uint32_t set) const {
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_.get(), 0, 1,
                          &sets_[set], 0, nullptr);
}

}  // namespace lumascope::gfx
