warploops_add_module(lab_engine
  SOURCES attempt.cpp compare.cpp compile.cpp costs.cpp device_server.cpp mark.cpp printable.cpp
          real_time.cpp submission_process.cpp verdicts.cpp
  LIBRARIES warploops_lab_runner warploops_sandbox warploops_sim_explain warploops_sim_machine
            warploops_toolchain nlohmann_json::nlohmann_json)
# What a submission is linked with, besides the toolchain's.
set_property(SOURCE compile.cpp PROPERTY COMPILE_DEFINITIONS
  RUNNER_LIBRARY="$<TARGET_FILE:warploops_lab_runner>" GPU_LIBRARY="$<TARGET_FILE:warploops_gpu>")
add_dependencies(warploops_lab_engine warploops_gpu)
# Marking spends its time in the compiler and the simulator. References must round as written.
target_compile_options(warploops_lab_engine PRIVATE -O1 -ffp-contract=off)
