warploops_add_test(sim_explain SOURCES explain_test.cpp order_test.cpp
  LIBRARIES warploops_support warploops_sim_explain nlohmann_json::nlohmann_json)
get_property(chapters GLOBAL PROPERTY WARPLOOPS_CHAPTERS)
list(JOIN chapters "\",\"" chapter_names)
target_compile_definitions(test_sim_explain PRIVATE
  CHAPTERS="${chapter_names}" CHAPTER_FOLDER="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
  CARD_RESULTS="${PROJECT_SOURCE_DIR}/docs/results/h100"
  COURSE_SIM="$<TARGET_FILE:warploops_sim>"
  TEXTBOOK="${PROJECT_SOURCE_DIR}/benchmarks/textbook/main.cu")
target_compile_options(test_sim_explain PRIVATE -O0)
add_dependencies(test_sim_explain ${chapters} warploops_sim)
