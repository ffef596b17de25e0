lumascope_layer(core
  SOURCES container.cpp error.cpp file_watch.cpp format.cpp formats.cpp interrupt.cpp
          launch_flags.cpp packed_image.cpp parallel.cpp shell_words.cpp size.cpp statistics.cpp
          table.cpp text.cpp verdict.cpp weights.cpp
  USES Threads::Threads)
# For the pixel formats of the public library, and the constants that the shaders share.
get_filename_component(checkout ../.. ABSOLUTE)  # The fuzzer is another project, with its own root.
target_include_directories(lumascope_core PUBLIC ${checkout}/cuda/include ${checkout}/shaders)
target_compile_definitions(lumascope_core PUBLIC LUMASCOPE_VERSION="${PROJECT_VERSION}")
