# A project that wants only the kernel. The tests build it both ways.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)
if(CONSUMER_HAS_CUDA)
  enable_language(CUDA)
endif()

if(LUMASCOPE_URL)
  include(FetchContent)
  FetchContent_Declare(lumascope GIT_REPOSITORY ${LUMASCOPE_URL} GIT_TAG main)
  FetchContent_MakeAvailable(lumascope)
else()
  find_package(lumascope 1.0 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE lumascope::gray)
