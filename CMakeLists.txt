cmake_minimum_required(VERSION 3.25)

include(cmake/architectures.cmake)

project(lumascope VERSION 1.0.0 LANGUAGES CXX CUDA
  DESCRIPTION "See what a CUDA RGB-to-gray kernel does: picture, verdict and GB/s")

option(LUMASCOPE_APP "Build the program as well as the kernel library" ${PROJECT_IS_TOP_LEVEL})
option(LUMASCOPE_TESTS "Build the tests" ON)
set(LUMASCOPE_SANITIZE "" CACHE STRING "Value of -fsanitize for the program and its tests")

find_package(CUDAToolkit 12.0 REQUIRED)

if(LUMASCOPE_APP)
  include(cmake/settings.cmake)
endif()

add_subdirectory(cuda)

if(LUMASCOPE_APP)
  add_subdirectory(app)
  include(cmake/package.cmake)
  if(LUMASCOPE_TESTS)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()
