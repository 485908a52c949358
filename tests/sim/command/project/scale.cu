#include <cstdio>
#include <scale.cuh>

__device__ int factor = 3;

// main.cu has another of this name.
static __device__ __noinline__ void greet() { printf("scale\n"); }

__device__ int scaled(int value) {
  greet();
  return twice(value) * factor;
}
