#include "gfx/pipeline.hpp"

namespace lumascope::gfx {

Shader::Shader(VkDevice device, std::span<const std::uint32_t> code) {
  create(module_, vkCreateShaderModule, device,
         {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
          .codeSize = code.size_bytes(),
          .pCode = code.data()});
}

VkPipelineShaderStageCreateInfo Shader::as(VkShaderStageFlagBits stage) const {
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
          .stage = stage,
          .module = module_.get(),
          .pName = "main"};
}

Bindings::Bindings(VkDevice device, std::vector<VkDescriptorType> types,
                   std::uint32_t constant_bytes, VkFilter filter, std::uint32_t sets)
    : device_(device), types_(std::move(types)), sets_(sets) {
  const auto count = static_cast<std::uint32_t>(types_.size());
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  std::vector<VkDescriptorPoolSize> sizes;
  for (std::uint32_t i = 0; i < count; ++i) {
    bindings.push_back({i, types_[i], 1, VK_SHADER_STAGE_ALL});
    sizes.push_back({types_[i], sets});
  }
  create(sampler_, vkCreateSampler, device,
         {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
          .magFilter = filter,
          .minFilter = filter,
          .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
          .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE});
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
  const VkPushConstantRange constants{VK_SHADER_STAGE_ALL, 0, constant_bytes};
  create(layout_, vkCreatePipelineLayout, device,
         {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
          .setLayoutCount = 1,
          .pSetLayouts = layouts.data(),
          .pushConstantRangeCount = 1,
          .pPushConstantRanges = &constants});
}

void Bindings::write(std::uint32_t set, std::initializer_list<const Image*> images) const {
  for (std::uint32_t binding = 0; const Image* image : images) {
    const VkDescriptorImageInfo info{sampler_.get(), image->view(), VK_IMAGE_LAYOUT_GENERAL};
    const VkWriteDescriptorSet one{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .dstSet = sets_[set],
                                   .dstBinding = binding,
                                   .descriptorCount = 1,
                                   .descriptorType = types_[binding],
                                   .pImageInfo = &info};
    vkUpdateDescriptorSets(device_, 1, &one, 0, nullptr);
    ++binding;
  }
}

void Bindings::bind(VkCommandBuffer commands, VkPipelineBindPoint point, std::uint32_t set) const {
  vkCmdBindDescriptorSets(commands, point, layout(), 0, 1, &sets_[set], 0, nullptr);
}

}  // namespace lumascope::gfx
