lumascope_layer(core
  SOURCES diagnosis.cpp error.cpp format.cpp interrupt.cpp parallel.cpp size.cpp statistics.cpp text.cpp verdict.cpp
          weights.cpp
  USES Threads::Threads)
target_compile_definitions(lumascope_core PUBLIC LUMASCOPE_VERSION="${PROJECT_VERSION}")
