add_executable(misbehave misbehave.cpp)
add_executable(in_setting in_setting.cpp)
add_executable(test_sandbox sandbox_test.cpp)
set_target_properties(misbehave in_setting test_sandbox PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_dependencies(test_sandbox misbehave in_setting)
target_include_directories(test_sandbox PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(test_sandbox PRIVATE Catch2::Catch2WithMain)
foreach(target in_setting test_sandbox)
  target_link_libraries(${target} PRIVATE warploops_sandbox)
  target_compile_definitions(${target} PRIVATE
    WARPLOOPS_NVCC="${CMAKE_CUDA_COMPILER}"
    WARPLOOPS_HOST_COMPILER="${CMAKE_CXX_COMPILER}"
    WARPLOOPS_MISBEHAVE="$<TARGET_FILE:misbehave>")
endforeach()

function(test_sandbox_in setting method)
  add_test(NAME sandbox_${setting} COMMAND in_setting ${setting} $<TARGET_FILE:test_sandbox> ${ARGN})
  set_tests_properties(sandbox_${setting} PROPERTIES
    SKIP_RETURN_CODE 77 ENVIRONMENT "EXPECTED_METHOD=${method}")
endfunction()
test_sandbox_in(user "Landlock")
test_sandbox_in(container "another user")
test_sandbox_in(neither "resource limits only" "~[files]~[nvcc]")
