add_executable(endings endings.cu)
target_link_libraries(endings PRIVATE warploops_sim_runtime)
set_target_properties(endings PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

warploops_add_test(sim_command SOURCES build_test.cpp command_test.cpp
  LIBRARIES warploops_sim_command Threads::Threads nlohmann_json::nlohmann_json)
target_compile_definitions(test_sim_command PRIVATE
  COURSE_SIM="$<TARGET_FILE:warploops_sim>" ENDINGS="$<TARGET_FILE:endings>"
  ENDINGS_SOURCE="${CMAKE_CURRENT_SOURCE_DIR}/endings.cu")
target_compile_options(test_sim_command PRIVATE -O0)
add_dependencies(test_sim_command endings warploops_sim)
