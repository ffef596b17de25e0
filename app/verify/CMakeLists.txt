lumascope_layer(verify
  SOURCES audit.cpp convert.cpp diagnosis.cpp guards.cpp linear_fit.cpp run_checker.cpp source.cpp
          sweep.cpp sweep_report.cpp value_sample.cpp weighted_sum.cpp
  USES lumascope_worker)
