# What is linked into a program, so that it tells its parent what it does.
warploops_add_module(sim_journal SOURCES journal.cpp
  LIBRARIES warploops_sim_explain nlohmann_json::nlohmann_json)
add_library(warploops_sim_journal_writer OBJECT journal_writer.cpp)
target_link_libraries(warploops_sim_journal_writer PRIVATE warploops_sim_journal)

# Building and running such a program.
warploops_add_module(sim_command SOURCES build.cpp run.cpp
  LIBRARIES warploops_sim_journal warploops_toolchain)
target_compile_definitions(warploops_sim_command PRIVATE
  JOURNAL_WRITER="$<TARGET_OBJECTS:warploops_sim_journal_writer>"
  JOURNAL_LIBRARY="$<TARGET_FILE:warploops_sim_journal>"
  HOST_LINES="$<TARGET_FILE:warploops_sim_host_lines>" LIBDW="$<TARGET_FILE:libdw>"
  LIBDW_FOLDER="$<TARGET_FILE_DIR:libdw>")
add_dependencies(warploops_sim_command warploops_sim_journal_writer warploops_sim_host_lines)

# `./course sim`.
add_executable(warploops_sim comparison.cpp main.cpp report_json.cpp)
target_link_libraries(warploops_sim PRIVATE warploops_sim_command CLI11::CLI11)

# Little time is spent in them, and their libraries are slow to optimise.
target_compile_options(warploops_sim PRIVATE -O0)
target_compile_options(warploops_sim_command PRIVATE -Og)
target_compile_options(warploops_sim_journal PRIVATE -O1)
