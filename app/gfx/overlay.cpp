#include "gfx/overlay.hpp"

#include <imgui.h>

#include <algorithm>
#include <cstring>

namespace lumascope::gfx {
namespace {

constexpr std::uint32_t kVertexShader[] = {
#include "overlay_vertex.spv.inc"
};
constexpr std::uint32_t kFragmentShader[] = {
#include "overlay_fragment.spv.inc"
};

Pipeline make_pipeline(VkDevice device, VkPipelineLayout layout) {
  const Shader vertex(device, kVertexShader);
  const Shader fragment(device, kFragmentShader);
  const std::array stages = {vertex.as(VK_SHADER_STAGE_VERTEX_BIT),
                             fragment.as(VK_SHADER_STAGE_FRAGMENT_BIT)};
  const VkVertexInputBindingDescription vertices{0, sizeof(ImDrawVert)};
  const VkVertexInputAttributeDescription attributes[] = {
      {0, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(ImDrawVert, pos)},
      {1, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(ImDrawVert, uv)},
      {2, 0, VK_FORMAT_R8G8B8A8_UNORM, offsetof(ImDrawVert, col)}};
  const VkPipelineVertexInputStateCreateInfo input{
      VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      nullptr,
      0,
      1,
      &vertices,
      3,
      attributes};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkPipelineViewportStateCreateInfo viewport{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
      .viewportCount = 1,
      .scissorCount = 1};
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo samples{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const VkPipelineColorBlendAttachmentState over{
      .blendEnable = VK_TRUE,
      .srcColorBlendFactor = VK_BLEND_FACTOR_SRC_ALPHA,
      .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
      .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
      .colorWriteMask = 0xF};
  const VkPipelineColorBlendStateCreateInfo blend{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = 1,
      .pAttachments = &over};
  const VkDynamicState changing[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
  const VkPipelineDynamicStateCreateInfo dynamic{
      VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, nullptr, 0, 2, changing};
  const VkPipelineRenderingCreateInfo target{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
      .colorAttachmentCount = 1,
      .pColorAttachmentFormats = &kFrameFormat};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .pNext = &target,
                                          .stageCount = stages.size(),
                                          .pStages = stages.data(),
                                          .pVertexInputState = &input,
                                          .pInputAssemblyState = &assembly,
                                          .pViewportState = &viewport,
                                          .pRasterizationState = &raster,
                                          .pMultisampleState = &samples,
                                          .pColorBlendState = &blend,
                                          .pDynamicState = &dynamic,
                                          .layout = layout};
  VkPipeline pipeline = nullptr;
  check(vkCreateGraphicsPipelines(device, nullptr, 1, &info, nullptr, &pipeline),
        "vkCreateGraphicsPipelines");
  return {pipeline, {device}};
}

}  // namespace

Overlay::Overlay(const Gpu& gpu)
    : gpu_(gpu),
      bindings_(gpu.device(), {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER}, sizeof(ImVec2),
                VK_FILTER_LINEAR, textures_.size()),
      pipeline_(make_pipeline(gpu.device(), bindings_.layout())) {
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  // It would write into the working directory.
  io.IniFilename = nullptr;
  io.BackendFlags |= ImGuiBackendFlags_RendererHasTextures | ImGuiBackendFlags_RendererHasVtxOffset;
}

Overlay::~Overlay() {
  ImGui::DestroyContext();
}

void Overlay::begin(Size frame) {
  ImGuiIO& io = ImGui::GetIO();
  io.DisplaySize = {static_cast<float>(frame.width), static_cast<float>(frame.height)};
  io.DisplayFramebufferScale = {1, 1};
  ImGui::NewFrame();
}

// A texture's ID is its place in textures_ plus one, since zero means none.
void Overlay::update_texture(ImTextureData& texture) {
  if (texture.Status == ImTextureStatus_WantDestroy &&
      std::cmp_greater(texture.UnusedFrames, kFramesInFlight)) {
    if (texture.TexID != ImTextureID_Invalid) textures_.at(texture.TexID - 1).reset();
    texture.SetTexID(ImTextureID_Invalid);
    texture.SetStatus(ImTextureStatus_Destroyed);
  }
  if (texture.Status == ImTextureStatus_WantCreate) {
    const auto place =
        std::ranges::find(textures_, nullptr, &std::unique_ptr<Image>::get) - textures_.begin();
    textures_.at(place) = std::make_unique<Image>(
        gpu_, ImageSpec{{texture.Width, texture.Height},
                        VK_FORMAT_R8G8B8A8_UNORM,
                        VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    bindings_.write(place, {textures_[place].get()});
    texture.SetTexID(place + 1);
  } else if (texture.Status != ImTextureStatus_WantUpdates) {
    return;
  }

  // Whole, and waited for: it happens only when a glyph is first seen.
  const Image& image = *textures_.at(texture.TexID - 1);
  const HostBuffer pixels(gpu_, texture.GetSizeInBytes());
  std::memcpy(pixels.bytes().data(), texture.GetPixels(), pixels.bytes().size());
  gpu_.run_now([&](Submission& submission) {
    const VkBufferImageCopy all{.imageSubresource = kFirstLayer,
                                .imageExtent = extent_of(image.size())};
    barrier(submission.commands, {image.handle()}, kDiscard);
    vkCmdCopyBufferToImage(submission.commands, pixels.handle(), image.handle(),
                           VK_IMAGE_LAYOUT_GENERAL, 1, &all);
    barrier(submission.commands, {image.handle()});
  });
  texture.SetStatus(ImTextureStatus_OK);
}

void Overlay::bind_triangles(VkCommandBuffer commands, std::uint32_t slot, const ImDrawData& data) {
  const VkDeviceSize first_vertex = 0;
  const VkDeviceSize first_index = data.TotalVtxCount * sizeof(ImDrawVert);
  const std::size_t bytes = first_index + data.TotalIdxCount * sizeof(ImDrawIdx);
  std::unique_ptr<HostBuffer>& buffer = triangles_[slot];
  if (!buffer || buffer->bytes().size() < bytes)
    buffer = std::make_unique<HostBuffer>(gpu_, 2 * bytes);

  auto* vertex = reinterpret_cast<ImDrawVert*>(buffer->bytes().data());
  auto* index = reinterpret_cast<ImDrawIdx*>(buffer->bytes().data() + first_index);
  for (const ImDrawList* list : data.CmdLists) {
    vertex = std::ranges::copy(list->VtxBuffer, vertex).out;
    index = std::ranges::copy(list->IdxBuffer, index).out;
  }
  VkBuffer handle = buffer->handle();
  vkCmdBindVertexBuffers(commands, 0, 1, &handle, &first_vertex);
  vkCmdBindIndexBuffer(commands, handle, first_index,
                       sizeof(ImDrawIdx) == 2 ? VK_INDEX_TYPE_UINT16 : VK_INDEX_TYPE_UINT32);
}

void Overlay::draw(VkCommandBuffer commands, const ImDrawData& data, Size frame) const {
  const VkViewport whole{0, 0, data.DisplaySize.x, data.DisplaySize.y, 0, 1};
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_.get());
  vkCmdSetViewport(commands, 0, 1, &whole);
  bindings_.push(commands, data.DisplaySize);

  int first_vertex = 0;
  int first_index = 0;
  for (const ImDrawList* list : data.CmdLists) {
    for (const ImDrawCmd& batch : list->CmdBuffer) {
      const auto inside = [](float edge, int limit) {
        return static_cast<int>(std::clamp<float>(edge, 0, limit));
      };
      const VkOffset2D corner{inside(batch.ClipRect.x, frame.width),
                              inside(batch.ClipRect.y, frame.height)};
      const Size clip{inside(batch.ClipRect.z, frame.width) - corner.x,
                      inside(batch.ClipRect.w, frame.height) - corner.y};
      if (clip.width <= 0 || clip.height <= 0 || batch.ElemCount == 0) continue;
      const VkRect2D scissor{corner, {extent_of(clip).width, extent_of(clip).height}};
      vkCmdSetScissor(commands, 0, 1, &scissor);
      bindings_.bind(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, batch.GetTexID() - 1);
      vkCmdDrawIndexed(commands, batch.ElemCount, 1, first_index + batch.IdxOffset,
                       first_vertex + batch.VtxOffset, 0);
    }
    first_vertex += list->VtxBuffer.Size;
    first_index += list->IdxBuffer.Size;
  }
}

void Overlay::record(VkCommandBuffer commands, std::uint32_t slot, const Image& frame) {
  ImGui::Render();
  const ImDrawData& data = *ImGui::GetDrawData();
  for (ImTextureData* texture : *data.Textures) update_texture(*texture);
  if (data.TotalVtxCount == 0) return;

  const VkRenderingAttachmentInfo colour{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                         .imageView = frame.view(),
                                         .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                         .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
                                         .storeOp = VK_ATTACHMENT_STORE_OP_STORE};
  const VkExtent3D extent = extent_of(frame.size());
  const VkRenderingInfo rendering{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                  .renderArea = {{}, {extent.width, extent.height}},
                                  .layerCount = 1,
                                  .colorAttachmentCount = 1,
                                  .pColorAttachments = &colour};
  vkCmdBeginRendering(commands, &rendering);
  bind_triangles(commands, slot, data);
  draw(commands, data, frame.size());
  vkCmdEndRendering(commands);
}

}  // namespace lumascope::gfx
