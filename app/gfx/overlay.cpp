#include "gfx/overlay.hpp"

#include <imgui.h>
#include <imgui_impl_vulkan.h>

#include "gfx/target.hpp"

namespace lumascope::gfx {

Overlay::Overlay(const Gpu& gpu) {
  ImGui::CreateContext();
  // It would write into the working directory.
  ImGui::GetIO().IniFilename = nullptr;
  ImGui_ImplVulkan_InitInfo info{
      .ApiVersion = VK_API_VERSION_1_3,
      .Instance = gpu.instance(),
      .PhysicalDevice = gpu.adapter().handle,
      .Device = gpu.device(),
      .QueueFamily = gpu.adapter().queue_family,
      .Queue = gpu.queue(),
      .DescriptorPoolSize = IMGUI_IMPL_VULKAN_MINIMUM_IMAGE_SAMPLER_POOL_SIZE,
      .MinImageCount = kFramesInFlight,
      .ImageCount = kFramesInFlight + 1,
      .UseDynamicRendering = true,
      .PipelineRenderingCreateInfo = {.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                      .colorAttachmentCount = 1,
                                      .pColorAttachmentFormats = &kFrameFormat},
      .CheckVkResultFn = [](VkResult result) { check(result, "Dear ImGui"); }};
  ImGui_ImplVulkan_Init(&info);
}

Overlay::~Overlay() {
  ImGui_ImplVulkan_Shutdown();
  ImGui::DestroyContext();
}

void Overlay::begin(Size frame) {
  ImGuiIO& io = ImGui::GetIO();
  io.DisplaySize = {static_cast<float>(frame.width), static_cast<float>(frame.height)};
  io.DisplayFramebufferScale = {1, 1};
  ImGui_ImplVulkan_NewFrame();
  ImGui::NewFrame();
}

void Overlay::record(VkCommandBuffer commands, const Image& frame) {
  ImGui::Render();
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
  ImGui_ImplVulkan_RenderDrawData(ImGui::GetDrawData(), commands);
  vkCmdEndRendering(commands);
}

}  // namespace lumascope::gfx
