# `./course try`. Linked with a chapter's steps, main.cpp becomes try_NN_name.
warploops_add_module(try SOURCES compare.cpp copy.cpp program_text.cpp run_copy.cpp
  LIBRARIES warploops_harness warploops_sim_command)
target_compile_definitions(warploops_try PRIVATE COURSE_FOLDER="${PROJECT_SOURCE_DIR}")

add_library(warploops_try_main OBJECT main.cpp)
target_link_libraries(warploops_try_main PUBLIC warploops_try)

# The time goes into compiling the copy, not into this code, which builds faster so.
target_compile_options(warploops_try PRIVATE -O0)
target_compile_options(warploops_try_main PRIVATE -O0)
