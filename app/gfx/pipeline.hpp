#pragma once

#include "gfx/image.hpp"

namespace lumascope::gfx {

using Pipeline = Owned<VkPipeline, vkDestroyPipeline>;

class Shader {
 public:
  Shader(VkDevice device, std::span<const std::uint32_t> code);
  VkPipelineShaderStageCreateInfo as(VkShaderStageFlagBits stage) const;

 private:
  Owned<VkShaderModule, vkDestroyShaderModule> module_;
};

/// What a pass gives its shaders: a few images, in one of several sets, and push constants.
class Bindings {
 public:
  Bindings(VkDevice device, std::vector<VkDescriptorType> types, std::uint32_t constant_bytes,
           VkFilter filter, std::uint32_t sets);

  VkPipelineLayout layout() const { return layout_.get(); }

  /// The set must not be in use by an earlier submission.
  void write(std::uint32_t set, std::initializer_list<const Image*> images) const;
  void bind(VkCommandBuffer commands, VkPipelineBindPoint point, std::uint32_t set) const;
  template <class Constants>
  void push(VkCommandBuffer commands, const Constants& constants) const {
    vkCmdPushConstants(commands, layout(), VK_SHADER_STAGE_ALL, 0, sizeof(constants), &constants);
  }

 private:
  VkDevice device_;
  std::vector<VkDescriptorType> types_;
  Owned<VkSampler, vkDestroySampler> sampler_;
  Owned<VkDescriptorSetLayout, vkDestroyDescriptorSetLayout> set_layout_;
  Owned<VkDescriptorPool, vkDestroyDescriptorPool> pool_;
  std::vector<VkDescriptorSet> sets_;
  Owned<VkPipelineLayout, vkDestroyPipelineLayout> layout_;
};

}  // namespace lumascope::gfx
