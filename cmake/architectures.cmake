# Chooses the GPUs to compile for, unless the user has.

option(LUMASCOPE_EVERY_GPU "Compile for every supported GPU, and not only this machine's" ON)

if(DEFINED CMAKE_CUDA_ARCHITECTURES OR DEFINED ENV{CUDAARCHS})
  return()
endif()

# Machine code for every generation from Turing to Blackwell, and PTX for what comes after.
set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 86-real 89-real 90-real 100-real 120)
if(LUMASCOPE_EVERY_GPU)
  return()
endif()

execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
  OUTPUT_VARIABLE capabilities ERROR_QUIET)
string(REPLACE . "" capabilities "${capabilities}")
string(REGEX MATCHALL "[0-9][0-9]+" capabilities "${capabilities}")
string(REPLACE -real "" generations "${CMAKE_CUDA_ARCHITECTURES}")
list(REVERSE generations)
set(CMAKE_CUDA_ARCHITECTURES "")
foreach(capability ${capabilities})
  foreach(generation ${generations})
    if(generation LESS_EQUAL capability)
      list(APPEND CMAKE_CUDA_ARCHITECTURES ${generation})
      break()
    endif()
  endforeach()
endforeach()
list(REMOVE_DUPLICATES CMAKE_CUDA_ARCHITECTURES)
if(NOT CMAKE_CUDA_ARCHITECTURES)
  # There is no GPU here, but a cluster may run this build on a node that has one. Any GPU can
  # compile the oldest PTX, and sm_90 and later get the fully tuned kernel.
  set(CMAKE_CUDA_ARCHITECTURES 75-virtual 90)
endif()
