# The whole toolchain, CUDA included. scripts/setup installs it into .deps/ without root.
name: lumascope
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Compilers and build
  - cuda-version=13.0
  - cuda-nvcc
  - cuda-cudart-dev
  - cuda-cudart-static
  - cuda-nvtx-dev
  - cuda-cuobjdump
  - gxx=14
  - cmake
  - ninja
  - pkg-config
  - patchelf
  - shaderc
  # Viewer
  - imgui=1.92.3
  - implot=0.17
  - glfw
  - libvulkan-headers
  - libvulkan-loader
  - mesa-lavapipe
  - font-ttf-ibm-plex-sans
  # Files and command line
  - openexr
  - libjpeg-turbo
  - libexif
  - libtiff
  - libwebp-base
  - libdeflate
  - cli11
  - nlohmann_json
  # Tests and linters
  - gtest
  - vulkan-validation-layers
  - xorg-xvfb-server
  - xdotool
  - clang-tools=22
  - clangxx=22
  - compiler-rt=22
  - shellcheck
  - python
  - ruff
  - mypy
