set(check bash ${CMAKE_CURRENT_SOURCE_DIR}/include_cycles.sh)
add_test(NAME includes_point_one_way COMMAND ${check} ${PROJECT_SOURCE_DIR})

# The check must be able to fail: here are three folders in a ring, by each way of naming a file.
set(ring ${CMAKE_CURRENT_BINARY_DIR}/ring)
file(WRITE ${ring}/a/a.hpp "#include \"../b/b.hpp\"\n")
file(WRITE ${ring}/b/b.hpp "#include <c/c.cuh>\n")
file(WRITE ${ring}/include/c/c.cuh "#include \"a/a.hpp\"\n")
add_test(NAME include_cycle_is_found COMMAND ${check} ${ring})
set_tests_properties(include_cycle_is_found PROPERTIES
  ENVIRONMENT LC_ALL=C PASS_REGULAR_EXPRESSION "contains a loop")
