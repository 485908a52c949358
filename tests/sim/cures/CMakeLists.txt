# Whole programs with one mistake each, and the same with the cure that the report names.
add_library(mistakes OBJECT calls.cu ends.cu main.cu memory.cu races.cu waits.cu)
target_include_directories(mistakes PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(mistakes PUBLIC CUDA::cudart_static)

add_executable(mistakes_linked)
target_link_libraries(mistakes_linked PRIVATE mistakes warploops_sim_runtime)
add_executable(mistakes_simulated)
target_link_libraries(mistakes_simulated PRIVATE mistakes warploops_bridge)
add_dependencies(mistakes_simulated warploops_simulator)
set_target_properties(mistakes_linked mistakes_simulated PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

warploops_add_test(sim_cures SOURCES cures_test.cpp LIBRARIES warploops_sim_command)
target_compile_definitions(test_sim_cures PRIVATE
  LINKED="$<TARGET_FILE:mistakes_linked>" SIMULATED="$<TARGET_FILE:mistakes_simulated>")
target_compile_options(test_sim_cures PRIVATE -O0)
add_dependencies(test_sim_cures mistakes_linked mistakes_simulated)
