cmake_minimum_required(VERSION 3.22)
project(warploops VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "A CUDA C++ course, and library, on loops that do not line up")

# A project that fetches this one gets the header-only library and none of the course.
option(WARPLOOPS_COURSE "Build the course as well as the library" ${PROJECT_IS_TOP_LEVEL})

list(PREPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/common/cmake)
include(Library)

if(WARPLOOPS_COURSE)
  include(Toolchain)
  include(Targets)
  enable_testing()

  add_subdirectory(common)
  add_subdirectory(sim)
  add_subdirectory(grader)
  add_subdirectory(chapters)
  add_subdirectory(examples)
  add_subdirectory(benchmarks)
  add_subdirectory(tools/docs)
  add_subdirectory(tests)
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(Install)
endif()
