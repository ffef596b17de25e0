lumascope_layer(engine
  SOURCES audit.cpp convert.cpp engine.cpp file_watch.cpp guards.cpp live_kernel.cpp runner.cpp
  USES lumascope_interop lumascope_worker)
