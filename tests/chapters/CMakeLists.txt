# One test program per chapter: the same test cases, linked with that chapter's list of steps.
add_library(step_tests OBJECT edges.cpp steps_test.cpp)
target_link_libraries(step_tests PUBLIC warploops_harness Catch2::Catch2)

get_property(chapters GLOBAL PROPERTY WARPLOOPS_CHAPTERS)
foreach(chapter IN LISTS chapters)
  warploops_add_test(${chapter} LIBRARIES step_tests steps_${chapter})
endforeach()

warploops_add_test(command_line SOURCES command_line_test.cpp
                   LIBRARIES warploops_support nlohmann_json::nlohmann_json fmt::fmt MAY_SKIP data)
target_compile_definitions(test_command_line PRIVATE CHAPTER_FOLDER="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
add_dependencies(test_command_line ${chapters})
