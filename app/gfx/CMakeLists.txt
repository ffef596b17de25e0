find_package(Vulkan 1.3 REQUIRED COMPONENTS glslc)
find_package(imgui CONFIG REQUIRED)

set(shaders ${PROJECT_SOURCE_DIR}/shaders)
function(embed_canvas_shader name)
  add_custom_command(OUTPUT ${name}.spv.inc
    COMMAND Vulkan::glslc -O -Werror --target-env=vulkan1.1 -mfmt=num ${ARGN}
            ${shaders}/canvas.comp -o ${name}.spv.inc
    DEPENDS ${shaders}/canvas.comp ${shaders}/palette.h VERBATIM)
endfunction()
embed_canvas_shader(canvas)
embed_canvas_shader(canvas_layered -DLAYERED_SOURCE)

lumascope_layer(gfx
  SOURCES adapter.cpp canvas_pass.cpp gpu.cpp image.cpp instance.cpp overlay.cpp renderer.cpp
          swapchain.cpp vulkan.cpp canvas.spv.inc canvas_layered.spv.inc
  USES lumascope_core Vulkan::Vulkan imgui::imgui ${CMAKE_DL_LIBS})
target_include_directories(lumascope_gfx PUBLIC ${shaders} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
