# Every folder here is a problem.
file(GLOB sources CONFIGURE_DEPENDS *.cpp */*.cpp */*.cu)
warploops_add_module(problems SOURCES ${sources}
  LIBRARIES warploops::warploops warploops_formats warploops_harness Threads::Threads)
# The references ask for vector instructions with `#pragma omp simd`. That needs no OpenMP library.
target_compile_options(warploops_problems PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fopenmp-simd>)
# The files are short and their headers are not, so a learner's first build compiles them together.
set_target_properties(warploops_problems PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 12)
