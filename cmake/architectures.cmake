# Chooses the GPUs to compile for, as lumascope_architectures. That is empty if the user has chosen.

option(LUMASCOPE_EVERY_GPU "Compile for every supported GPU, and not only this machine's" ON)

# In a project that has already enabled CUDA, CMake has cached the compiler's default, which is one
# old GPU. Nobody chose that, and only the entry's help text tells it from a choice.
get_property(help CACHE CMAKE_CUDA_ARCHITECTURES PROPERTY HELPSTRING)
set(is_default FALSE)
if(help STREQUAL "CUDA architectures" AND CMAKE_CUDA_ARCHITECTURES MATCHES "^(52|75)$" AND
   CMAKE_CUDA_ARCHITECTURES STREQUAL "$CACHE{CMAKE_CUDA_ARCHITECTURES}")
  set(is_default TRUE)
endif()

set(lumascope_architectures "")
if(DEFINED ENV{CUDAARCHS} OR (DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT is_default))
  return()
endif()

# Machine code for every generation from Turing to Blackwell, and PTX for what comes after.
set(lumascope_architectures 75-real 80-real 86-real 89-real 90-real 100-real 120)
if(LUMASCOPE_EVERY_GPU)
  return()
endif()

execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
  OUTPUT_VARIABLE capabilities ERROR_QUIET)
string(REPLACE . "" capabilities "${capabilities}")
string(REGEX MATCHALL "[0-9][0-9]+" capabilities "${capabilities}")
string(REPLACE -real "" generations "${lumascope_architectures}")
list(REVERSE generations)
set(lumascope_architectures "")
foreach(capability ${capabilities})
  foreach(generation ${generations})
    if(generation LESS_EQUAL capability)
      list(APPEND lumascope_architectures ${generation})
      break()
    endif()
  endforeach()
endforeach()
list(REMOVE_DUPLICATES lumascope_architectures)
if(NOT lumascope_architectures)
  # There is no GPU here, but a cluster may run this build on a node that has one. Any GPU can
  # compile the oldest PTX, and sm_90 and later get the fully tuned kernel.
  set(lumascope_architectures 75-virtual 90)
endif()
