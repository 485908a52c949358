# `./course sim`. It compiles a program itself, and links it with what CMake has built here.

warploops_add_module(sim_journal SOURCES journal.cpp
  LIBRARIES warploops_sim_explain nlohmann_json::nlohmann_json)
add_library(warploops_sim_journal_writer OBJECT journal_writer.cpp)
target_link_libraries(warploops_sim_journal_writer PRIVATE warploops_sim_journal)

set(compile_command ${CMAKE_CUDA_COMPILER} -ccbin ${CMAKE_CXX_COMPILER}
  -std=c++20 -O2 -lineinfo --no-compress --extended-lambda --expt-relaxed-constexpr
  -Wno-deprecated-gpu-targets -I ${PROJECT_SOURCE_DIR}/common/include)
set(link_command ${CMAKE_CXX_COMPILER}
  -Wl$<COMMA>@${CMAKE_CURRENT_BINARY_DIR}/../runtime/wrap_options.txt
  $<TARGET_OBJECTS:warploops_sim_journal_writer> $<TARGET_OBJECTS:warploops_sim_calls>
  $<TARGET_FILE:warploops_sim_journal> $<TARGET_FILE:warploops_sim_explain>
  $<TARGET_FILE:warploops_sim_machine> $<TARGET_FILE:CUDA::cudart_static>
  $<TARGET_FILE:fmt::fmt> -Xlinker -rpath -Xlinker $<TARGET_FILE_DIR:fmt::fmt> -pthread -ldl -lrt)
configure_file(toolchain.hpp.in toolchain.hpp.in @ONLY)
file(GENERATE OUTPUT toolchain.hpp INPUT ${CMAKE_CURRENT_BINARY_DIR}/toolchain.hpp.in)

add_executable(warploops_sim child.cpp main.cpp program.cpp report_json.cpp)
target_include_directories(warploops_sim PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(warploops_sim PRIVATE warploops_formats warploops_sim_journal CLI11::CLI11)
add_dependencies(warploops_sim
  warploops_sim_calls warploops_sim_journal_writer warploops_sim_machine)
# Little time is spent in it, and its libraries are slow to optimise.
target_compile_options(warploops_sim PRIVATE -O0)
target_compile_options(warploops_sim_journal PRIVATE -O1)
