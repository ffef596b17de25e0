#pragma once

#include "gfx/image.hpp"

namespace lumascope::gfx {

using Pipeline = Owned<VkPipeline, vkDestroyPipeline>;

inline constexpr auto kSampledImage = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
inline constexpr auto kStorageImage = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
inline constexpr auto kStorageBuffer = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;

/// What a pass gives its compute shaders: a few images and perhaps a buffer, in one of several
/// sets, and push constants.
class Bindings {
 public:
  Bindings(VkDevice device, std::vector<VkDescriptorType> types, std::uint32_t constant_bytes,
           VkFilter filter, std::uint32_t sets);

  /// `variant` becomes the shader's specialisation constant 0.
  Pipeline make_pipeline(std::span<const std::uint32_t> code, int variant = 0) const;

  /// The set must not be in use by an earlier submission.
  void write(std::uint32_t set, std::initializer_list<const Image*> images,
             VkBuffer buffer = nullptr) const;
  void bind(VkCommandBuffer commands, std::uint32_t set) const;
  template <class Constants>
  void push(VkCommandBuffer commands, const Constants& constants) const {
    vkCmdPushConstants(commands, layout_.get(), VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(constants),
                       &constants);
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
