# The commands that build a learner's program while the course runs, with what CMake has built.
set(simulator_libraries $<TARGET_OBJECTS:warploops_sim_calls> $<TARGET_FILE:warploops_sim_explain>
    $<TARGET_FILE:warploops_sim_machine> $<TARGET_FILE:warploops_support>)
get_target_property(fmt_type fmt::fmt TYPE)
set(fmt_at_run_time $<TARGET_FILE:fmt::fmt>)
if(fmt_type STREQUAL SHARED_LIBRARY)
  set(fmt_at_run_time $<TARGET_SONAME_FILE:fmt::fmt>)
endif()
set(architectures ${CMAKE_CUDA_ARCHITECTURES})
list(SORT architectures COMPARE NATURAL)
list(GET architectures 0 oldest_architecture)
configure_file(configured.hpp.in configured.hpp.in @ONLY)
file(GENERATE OUTPUT include/sim/toolchain/configured.hpp
     INPUT ${CMAKE_CURRENT_BINARY_DIR}/configured.hpp.in)

warploops_add_module(toolchain SOURCES commands.cpp flags.cpp simulator_flags.cpp
  LIBRARIES warploops_support)
target_compile_options(warploops_toolchain PRIVATE -Og)
target_include_directories(warploops_toolchain PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/include)
add_dependencies(warploops_toolchain warploops_sim_calls warploops_sim_explain warploops_sim_machine)
