# Programs that give the same answers on a GPU and on the simulator. Where there is a GPU, each
# runs on both.
warploops_add_test(sim_programs
  SOURCES cooperation_test.cu fusion_test.cu instructions_test.cu language_test.cu
          libraries_test.cu lock_free_test.cu ../runtime/calls_test.cu
  LIBRARIES warploops_gpu warploops_sim_runtime MAY_SKIP h100 registers)
target_compile_definitions(test_sim_programs PRIVATE
  H100_DIGESTS="${CMAKE_CURRENT_SOURCE_DIR}/h100_digests.txt")
add_test(NAME sim_programs_simulated COMMAND test_sim_programs)
set_tests_properties(sim_programs_simulated PROPERTIES ENVIRONMENT WARPLOOPS_DEVICE=sim)

warploops_add_test(sim_mistakes
  SOURCES block_mistakes_test.cu grid_mistakes_test.cu ../runtime/session_test.cu
  LIBRARIES warploops_gpu warploops_sim_runtime)

warploops_add_test(sim_process SOURCES ../runtime/process_test.cu
  LIBRARIES warploops_gpu warploops_sim_runtime)
target_compile_options(test_sim_process PRIVATE --default-stream=per-thread)
