# A user's project, which knows nothing of the simulator. project_test.cpp builds it.
cmake_minimum_required(VERSION 3.22)
project(scale LANGUAGES CXX CUDA)
find_package(CUDAToolkit REQUIRED)
set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real)
set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)

add_library(scale STATIC scale.cu)
target_include_directories(scale PUBLIC include)
add_executable(program main.cu fetch.cpp)
target_link_libraries(program PRIVATE scale CUDA::cudart_static)
