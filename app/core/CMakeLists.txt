lumascope_layer(core
  SOURCES interrupt.cpp parallel.cpp size.cpp text.cpp
  USES Threads::Threads)
