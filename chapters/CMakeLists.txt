# Every folder NN_name with a main.cu is a chapter. It is compiled once, as steps_NN_name, for its
# program, its `./course try` and its test.
file(GLOB main_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */main.cu)
foreach(main_file IN LISTS main_files)
  cmake_path(GET main_file PARENT_PATH chapter)
  add_library(steps_${chapter} OBJECT ${main_file})
  target_include_directories(steps_${chapter} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(steps_${chapter} PUBLIC warploops_problems)

  add_executable(${chapter})
  target_link_libraries(${chapter} PRIVATE steps_${chapter} warploops_chapter_main)
  add_executable(try_${chapter})
  target_link_libraries(try_${chapter} PRIVATE steps_${chapter} warploops_try_main)
  set_property(GLOBAL APPEND PROPERTY WARPLOOPS_CHAPTERS ${chapter})
endforeach()

if(TARGET CUDA::cublas)
  target_link_libraries(steps_06_kernels_vs_spin_wait PUBLIC CUDA::cublas)
endif()
