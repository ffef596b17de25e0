find_package(nlohmann_json 3.11 REQUIRED)

lumascope_layer(bench
  SOURCES baseline.cpp bench_json.cpp benchmark.cpp code_report.cpp entries.cpp json.cpp
          json_parts.cpp race.cpp racer.cpp rank.cpp regression.cpp report.cpp shared_images.cpp
          summary.cpp track.cpp
  USES lumascope_engine CUDA::nvtx3 nlohmann_json::nlohmann_json)
