lumascope_layer(backend
  SOURCES cpu_backend.cpp cpu_device.cpp cpu_kernels.cpp cuda_backend.cpp cuda_builtins.cpp
          cuda_check.cpp cuda_devices.cpp kernel.cpp npp.cpp nvml.cpp open.cpp timing.cpp
  USES lumascope_cuda ${CMAKE_DL_LIBS})

# The vectoriser needs -O3, and may not turn comparisons into selects while they might trap.
set_source_files_properties(cpu_backend.cpp cpu_kernels.cpp PROPERTIES
  COMPILE_OPTIONS "-O3;-fno-trapping-math;-ffp-contract=fast")
