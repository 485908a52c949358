# The kinds of target that the course's folders declare.

# warploops_add_module(NAME SOURCES file... [LIBRARIES target...]) makes warploops_NAME.
function(warploops_add_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_library(warploops_${name} STATIC ${arg_SOURCES})
  target_include_directories(warploops_${name} PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/common)
  target_link_libraries(warploops_${name} PUBLIC ${arg_LIBRARIES})
endfunction()

# warploops_add_test(NAME SOURCES file... [LIBRARIES target...] [MAY_SKIP tag...]) makes test_NAME
# and tells CTest.
#
# CTest sees only whole programs, so a SKIP among cases that pass would go unnoticed. The cases with
# a tag in MAY_SKIP therefore run apart, as NAME_tag, and must skip all together or not at all. Any
# other SKIP fails its test.
function(warploops_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;MAY_SKIP")
  add_executable(test_${name} ${arg_SOURCES})
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(test_${name} PRIVATE ${arg_LIBRARIES} Catch2::Catch2WithMain)
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

  set(entries ${name})
  set(the_rest "")
  foreach(tag IN LISTS arg_MAY_SKIP)
    add_test(NAME ${name}_${tag} COMMAND test_${name} [${tag}])
    list(APPEND entries ${name}_${tag})
    string(APPEND the_rest ~[${tag}])
  endforeach()
  add_test(NAME ${name} COMMAND test_${name} ${the_rest})
  # By Catch2's last line, since before 3.7.1 four failures gave the exit status of a skip.
  set_tests_properties(${entries} PROPERTIES FAIL_REGULAR_EXPRESSION "SKIPPED:"
                       SKIP_REGULAR_EXPRESSION "test cases: +[0-9]+ [|] +[0-9]+ skipped")
endfunction()
