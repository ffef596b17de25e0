lumascope_layer(interop
  SOURCES cuda_import.cpp route.cpp staged.cpp zero_copy.cpp
  USES lumascope_backend lumascope_gfx)
