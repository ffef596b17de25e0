lumascope_layer(verify
  SOURCES audit.cpp case_runner.cpp clip_check.cpp clip_report.cpp
          convert.cpp empty_pass.cpp first_look.cpp guards.cpp input_bounds.cpp
          int_limit.cpp moved_alpha.cpp oracles.cpp parts.cpp variations.cpp
          other_launches.cpp reference.cpp reproduction.cpp
          run_checker.cpp sweep.cpp sweep_steps.cpp sweep_plan.cpp sweep_report.cpp
          cost.cpp cost_report.cpp
          diagnosis/against_reference.cpp diagnosis/earlier_state.cpp diagnosis/extent.cpp
          diagnosis/findings.cpp diagnosis/index_formula.cpp diagnosis/indexing.cpp
          diagnosis/misreading.cpp diagnosis/other_options.cpp diagnosis/pictures.cpp
          diagnosis/other_flags.cpp diagnosis/other_readings.cpp diagnosis/probe.cpp
          diagnosis/read_map.cpp diagnosis/unwritten.cpp
          diagnosis/unwritten_shape.cpp diagnosis/values.cpp diagnosis/weighted_sum.cpp
          diagnosis/whole_numbers.cpp diagnosis/wrong_levels.cpp diagnosis/wrong_places.cpp
          diagnosis/wrong_sources.cpp
  USES lumascope_video lumascope_worker)
