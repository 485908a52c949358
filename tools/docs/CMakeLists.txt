# The program behind `./course docs`.

warploops_add_module(pages
  SOURCES chart.cpp checkout.cpp excerpt.cpp generate.cpp markdown.cpp results.cpp review.cpp
          site.cpp site_page.cpp tables.cpp
  LIBRARIES warploops_sim_explain warploops_support nlohmann_json::nlohmann_json)
target_include_directories(warploops_pages PUBLIC ${PROJECT_SOURCE_DIR}/tools)

add_executable(warploops_docs main.cpp)
target_link_libraries(warploops_docs PRIVATE warploops_pages CLI11::CLI11)
list(JOIN CMAKE_CUDA_ARCHITECTURES "+sm_" architectures)
target_compile_definitions(warploops_docs PRIVATE
  WARPLOOPS_ROOT="${PROJECT_SOURCE_DIR}" WARPLOOPS_PROGRAMS="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
  WARPLOOPS_TOOLKIT="CUDA ${CUDAToolkit_VERSION} for sm_${architectures}")

# Little time is spent in them, and their libraries are slow to optimise.
target_compile_options(warploops_pages PRIVATE -O0)
target_compile_options(warploops_docs PRIVATE -O0)
