#include "gfx/instance.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <filesystem>

namespace lumascope::gfx {
namespace {

std::atomic<int> message_count{0};

bool validates() {
  return std::getenv("LUMASCOPE_VALIDATE") != nullptr;
}

VkBool32 on_message(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                    VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                    const VkDebugUtilsMessengerCallbackDataEXT* data, void* /*user*/) {
  ++message_count;
  warn(formatted("Vulkan validation: {}", data->pMessage));
  return VK_FALSE;
}

constexpr VkDebugUtilsMessengerCreateInfoEXT kMessenger{
    .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
    .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                       VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
    .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                   VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
    .pfnUserCallback = on_message};

/// The toolchain has a lavapipe beside its loader, which does not look there. It is named through
/// the environment, because GLFW asks the loader for surface extensions on its own.
bool add_toolchain_lavapipe() {
  Dl_info loader{};
  if (dladdr(reinterpret_cast<void*>(vkCreateInstance), &loader) == 0) return false;
  const auto manifest = std::filesystem::path(loader.dli_fname).parent_path() /
                        "../share/vulkan/icd.d/lvp_icd.x86_64.json";
  return exists(manifest) && setenv("VK_ADD_DRIVER_FILES", manifest.c_str(), 0) == 0;
}

std::vector<const char*> offered_among(std::span<const char* const> wanted) {
  std::vector<const char*> offered;
  // Asking loads every driver, which is slow.
  if (wanted.empty()) return offered;
  const auto all =
      enumerate<VkExtensionProperties>(vkEnumerateInstanceExtensionProperties, nullptr);
  std::ranges::copy_if(wanted, std::back_inserter(offered), [&](std::string_view name) {
    return std::ranges::any_of(all, [&](const auto& one) { return one.extensionName == name; });
  });
  return offered;
}

}  // namespace

int validation_message_count() {
  return message_count;
}

Instance::Instance(std::span<const char* const> extensions) {
  if (try_create(offered_among(extensions))) return;
  if (add_toolchain_lavapipe() && try_create(offered_among(extensions))) return;
  throw DeviceError(
      "no Vulkan driver was found: install your GPU's, or Mesa's lavapipe (mesa-vulkan-drivers). "
      "--bench, --check and -o work without one");
}

bool Instance::try_create(std::vector<const char*> extensions) {
  const char* const layer = "VK_LAYER_KHRONOS_validation";
  if (validates()) extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .pApplicationName = "Lumascope",
                                      .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
      .pNext = validates() ? &kMessenger : nullptr,
      .pApplicationInfo = &application,
      .enabledLayerCount = validates() ? 1U : 0U,
      .ppEnabledLayerNames = &layer,
      .enabledExtensionCount = static_cast<std::uint32_t>(extensions.size()),
      .ppEnabledExtensionNames = extensions.data()};

  VkInstance instance = nullptr;
  const VkResult result = vkCreateInstance(&info, nullptr, &instance);
  if (result == VK_ERROR_LAYER_NOT_PRESENT) {
    throw DeviceError("LUMASCOPE_VALIDATE is set, but {} is not on VK_LAYER_PATH", layer);
  }
  if (result != VK_SUCCESS) return false;
  instance_.reset(instance);
  std::uint32_t devices = 0;
  if (vkEnumeratePhysicalDevices(instance, &devices, nullptr) != VK_SUCCESS || devices == 0) {
    return false;
  }

  if (validates()) {
    const auto create_messenger = reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(
        vkGetInstanceProcAddr(instance, "vkCreateDebugUtilsMessengerEXT"));
    VkDebugUtilsMessengerEXT messenger = nullptr;
    check(create_messenger(instance, &kMessenger, nullptr, &messenger), "making a messenger");
    messenger_ = {messenger, {instance}};
  }
  return true;
}

void Instance::destroy_messenger(VkInstance instance, VkDebugUtilsMessengerEXT messenger,
                                 const VkAllocationCallbacks* allocator) {
  reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(vkGetInstanceProcAddr(
      instance, "vkDestroyDebugUtilsMessengerEXT"))(instance, messenger, allocator);
}

}  // namespace lumascope::gfx
