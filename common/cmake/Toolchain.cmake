# Compilers, their flags, and the libraries that the course is built on.
option(WARPLOOPS_WERROR "Treat the compilers' warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 12)
  message(FATAL_ERROR "g++ ${CMAKE_CXX_COMPILER_VERSION} is too old: the course needs 12 or later.")
endif()

find_package(Catch2 3 REQUIRED)
find_package(benchmark REQUIRED)
find_package(CLI11 2 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3 REQUIRED)
find_package(Threads REQUIRED)
find_path(LIBDW_INCLUDE_DIR elfutils/libdwfl.h REQUIRED)
find_library(LIBDW_LIBRARY dw REQUIRED)
add_library(libdw SHARED IMPORTED)
set_target_properties(libdw PROPERTIES
  IMPORTED_LOCATION ${LIBDW_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${LIBDW_INCLUDE_DIR})
find_package(yaml-cpp REQUIRED)
if(NOT TARGET yaml-cpp::yaml-cpp)  # Its name before 0.8.
  add_library(yaml-cpp::yaml-cpp INTERFACE IMPORTED)
  target_link_libraries(yaml-cpp::yaml-cpp INTERFACE yaml-cpp)
endif()

# Host code in .cu files is linked with the rest, so one compiler builds both.
if(NOT CMAKE_CUDA_HOST_COMPILER AND NOT DEFINED ENV{CUDAHOSTCXX})
  set(CMAKE_CUDA_HOST_COMPILER ${CMAKE_CXX_COMPILER})
endif()
include(Architectures)
warploops_enable_cuda()

# cuBLAS is optional: ask `if(TARGET CUDA::cublas)`. It may be installed apart from the toolkit.
find_path(CUBLAS_INCLUDE_DIR cublas_v2.h HINTS ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
if(NOT CUBLAS_INCLUDE_DIR)
  set(CUDA_cublas_LIBRARY "")  # A library without its header must not become a target.
endif()
find_package(CUDAToolkit 12.8 REQUIRED)
if(TARGET CUDA::cublas)
  target_include_directories(CUDA::cublas INTERFACE ${CUBLAS_INCLUDE_DIR})
  target_compile_definitions(CUDA::cublas INTERFACE WARPLOOPS_HAS_CUBLAS)
else()
  message(STATUS "warploops: no cuBLAS, so chapter 06 has no peer to compare with")
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CUDA_STANDARD 20)
if(CMAKE_VERSION VERSION_LESS 3.25.2)  # These know no such flag for nvcc, and fall back to C++17.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# clangd and the lint script read the include paths from compile_commands.json.
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CUDA_USE_RESPONSE_FILE_FOR_INCLUDES OFF)

# An activated conda environment asks for a processor of 2004, which slows the CPU baselines.
string(REPLACE "-march=nocona" "" CMAKE_CXX_FLAGS "${CMAKE_CXX_FLAGS}")

# The simulator reads the PTX inside each executable, and names source lines in its reports.
# For the lines of host code, each call of the runtime has to stay a call, and stay where it is.
set(WARPLOOPS_HOST_LINES -Xcompiler=-g1,-fno-optimize-sibling-calls)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  string(APPEND WARPLOOPS_HOST_LINES ,-fno-crossjumping,-fno-tree-tail-merge,-fno-ipa-icf)
endif()
foreach(flag -lineinfo --no-compress ${WARPLOOPS_HOST_LINES})
  add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:${flag}>")
endforeach()

add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra>"
                    "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra>")
# nvcc 12.8 and 12.9 warn that 13 drops sm_70, which is a reason to use them.
string(APPEND CMAKE_CUDA_FLAGS " -Wno-deprecated-gpu-targets")
if(WARPLOOPS_WERROR)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Werror>"
                      "$<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings;-Xcompiler=-Werror>")
endif()
