lumascope_layer(infer
  SOURCES source/extract.cpp source/macros.cpp source/preprocess.cpp source/program.cpp
          source/tokens.cpp source/types.cpp
          probe/effect.cpp probe/footprint.cpp probe/leaves.cpp probe/prober.cpp probe/recorder.cpp
          probe/setting.cpp
          steps/analysis.cpp steps/colour.cpp steps/counts.cpp steps/coverage.cpp steps/effects.cpp
          steps/images.cpp steps/number_roles.cpp steps/operation.cpp steps/own_grid.cpp
          steps/owners.cpp steps/pixel_layout.cpp steps/pointer_roles.cpp steps/survey.cpp
          steps/tiling.cpp steps/values.cpp
          tiling/block_choice.cpp tiling/block_steps.cpp tiling/gauge.cpp
          arrangement.cpp entry.cpp host_formulas.cpp host_launch.cpp image_handles.cpp
          kernel_file.cpp launch_plan.cpp
          launch_shape.cpp names.cpp own_arguments.cpp plane_pitches.cpp reading.cpp signature.cpp
          solve_reading.cpp
  USES lumascope_job lumascope_emulator)
