# What a submission is linked with.
set(wrap_options ${PROJECT_BINARY_DIR}/sim/runtime/wrap_options.txt)
set(simulator_libraries $<TARGET_OBJECTS:warploops_sim_calls> $<TARGET_FILE:warploops_lab_runner>
    $<TARGET_FILE:warploops_sim_explain> $<TARGET_FILE:warploops_sim_machine>)
set(gpu_libraries $<TARGET_FILE:warploops_lab_runner> $<TARGET_FILE:warploops_gpu>)
get_target_property(fmt_type fmt::fmt TYPE)
set(fmt_at_run_time $<TARGET_FILE:fmt::fmt>)
if(fmt_type STREQUAL SHARED_LIBRARY)
  set(fmt_at_run_time $<TARGET_SONAME_FILE:fmt::fmt>)
endif()
configure_file(toolchain.hpp.in toolchain.hpp.in @ONLY)
file(GENERATE OUTPUT include/grader/toolchain.hpp INPUT ${CMAKE_CURRENT_BINARY_DIR}/toolchain.hpp.in)

file(GLOB definitions CONFIGURE_DEPENDS ../catalog/*.cpp)
warploops_add_module(lab_engine
  SOURCES attempt.cpp compare.cpp costs.cpp device_server.cpp mark.cpp printable.cpp
          program.cpp real_time.cpp verdicts.cpp ${definitions}
  LIBRARIES warploops_formats warploops_lab_runner warploops_sandbox warploops_sim_explain
            warploops_sim_machine fmt::fmt nlohmann_json::nlohmann_json)
target_include_directories(warploops_lab_engine PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/include)
add_dependencies(warploops_lab_engine warploops_gpu warploops_sim_calls)
# Marking spends its time in the compiler and the simulator. References must round as written.
target_compile_options(warploops_lab_engine PRIVATE -O1 -ffp-contract=off)

set(WARPLOOPS_PRIVATE_LABS ${PROJECT_SOURCE_DIR}/private CACHE PATH
    "A folder of an instructor's own labs, each in a folder of its own")
include(Catalog.cmake)
warploops_add_catalog(labs ${WARPLOOPS_PRIVATE_LABS})
