#include "gfx/instance.hpp"

#include <atomic>
#include <cstdlib>

#include "core/shared_library.hpp"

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
  warn(std::format("Vulkan validation: {}", data->pMessage));
  return VK_FALSE;
}

constexpr VkDebugUtilsMessengerCreateInfoEXT kMessenger{
    .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
    .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                       VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
    .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                   VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
    .pfnUserCallback = on_message};

}  // namespace

int validation_message_count() {
  return message_count;
}

Instance::Instance(std::span<const char* const> extensions) {
  std::vector<const char*> wanted(extensions.begin(), extensions.end());
  if (try_create(wanted, nullptr)) return;

  // The toolchain has a lavapipe that the loader does not look for. Use it, unless the user has
  // said which drivers to load.
  const bool drivers_chosen =
      std::getenv("VK_DRIVER_FILES") != nullptr || std::getenv("VK_ICD_FILENAMES") != nullptr;
  const VkDirectDriverLoadingInfoLUNARG lavapipe{
      .sType = VK_STRUCTURE_TYPE_DIRECT_DRIVER_LOADING_INFO_LUNARG,
      .pfnGetInstanceProcAddr =
          drivers_chosen ? nullptr
                         : optional_function<std::remove_pointer_t<PFN_vkGetInstanceProcAddr>>(
                               "libvulkan_lvp.so", "vk_icdGetInstanceProcAddr")};
  const VkDirectDriverLoadingListLUNARG drivers{
      .sType = VK_STRUCTURE_TYPE_DIRECT_DRIVER_LOADING_LIST_LUNARG,
      .mode = VK_DIRECT_DRIVER_LOADING_MODE_EXCLUSIVE_LUNARG,
      .driverCount = 1,
      .pDrivers = &lavapipe};
  wanted.push_back(VK_LUNARG_DIRECT_DRIVER_LOADING_EXTENSION_NAME);
  if (lavapipe.pfnGetInstanceProcAddr != nullptr && try_create(wanted, &drivers)) return;
  throw DeviceError(
      "no Vulkan driver was found: install your GPU's, or Mesa's lavapipe (mesa-vulkan-drivers). "
      "--bench, --check and -o work without one");
}

bool Instance::try_create(std::vector<const char*> extensions, const void* extra_driver) {
  const char* const layer = "VK_LAYER_KHRONOS_validation";
  VkDebugUtilsMessengerCreateInfoEXT at_teardown = kMessenger;
  at_teardown.pNext = extra_driver;
  if (validates()) extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .pApplicationName = "Lumascope",
                                      .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
      .pNext = validates() ? &at_teardown : extra_driver,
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
