# How a program tells its parent what it does.
warploops_add_module(sim_journal SOURCES journal.cpp
  LIBRARIES warploops_sim_explain nlohmann_json::nlohmann_json)
add_subdirectory(bridge)

# Building and running such a program.
warploops_add_module(sim_command
  SOURCES build.cpp build_cache.cpp build_program.cpp dependencies.cpp run.cpp
  LIBRARIES warploops_sim_journal warploops_toolchain Threads::Threads)
target_compile_definitions(warploops_sim_command PRIVATE
  BRIDGE="$<TARGET_OBJECTS:warploops_bridge>" PROGRAM_CACHE="${PROJECT_BINARY_DIR}/program-cache")
add_dependencies(warploops_sim_command warploops_bridge warploops_simulator)

# `./course sim`.
add_executable(warploops_sim command_line.cpp comparison.cpp main.cpp report_json.cpp)
target_link_libraries(warploops_sim PRIVATE warploops_sim_command CLI11::CLI11)

# `./course nvcc`.
add_executable(nvcc-sim nvcc_sim.cpp)
target_link_libraries(nvcc-sim PRIVATE warploops_toolchain)
target_compile_definitions(nvcc-sim PRIVATE BRIDGE="$<TARGET_OBJECTS:warploops_bridge>")
add_dependencies(nvcc-sim warploops_bridge warploops_simulator)

# Little time is spent in them, and their libraries are slow to optimise.
target_compile_options(warploops_sim PRIVATE -O0)
target_compile_options(nvcc-sim PRIVATE -O0)
target_compile_options(warploops_sim_command PRIVATE -Og)
target_compile_options(warploops_sim_journal PRIVATE -O1)
