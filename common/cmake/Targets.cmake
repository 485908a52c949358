# The kinds of target that the course's folders declare.

# warploops_add_module(NAME SOURCES file... [LIBRARIES target...]) makes warploops_NAME.
function(warploops_add_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_library(warploops_${name} STATIC ${arg_SOURCES})
  target_include_directories(warploops_${name} PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/common)
  target_link_libraries(warploops_${name} PUBLIC ${arg_LIBRARIES})
endfunction()

# warploops_add_test(NAME SOURCES file... [LIBRARIES target...]) makes test_NAME and tells CTest.
function(warploops_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(test_${name} ${arg_SOURCES})
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(test_${name} PRIVATE ${arg_LIBRARIES} Catch2::Catch2WithMain)
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_test(NAME ${name} COMMAND test_${name})
endfunction()
