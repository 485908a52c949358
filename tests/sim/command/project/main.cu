// A project of several files. Its argument chooses what it does last.

#include <iostream>
#include <scale.cuh>
#include <string>

int fetch(const int* on_device);

static __device__ __noinline__ void greet() { printf("main\n"); }

static __global__ void compute(int* result) {
  greet();
  *result = twice(scaled(1)) + factor;
}

__global__ void race(int* result) { *result = threadIdx.x; }

__global__ void parent(int* result) {
#ifdef __CUDACC_RDC__
  race<<<1, 1>>>(result);
#endif
}

int main(int count, char** words) {
  std::ios::sync_with_stdio(false);
  const std::string last = count > 1 ? words[1] : "";
  int* result = nullptr;
  cudaMalloc(&result, sizeof *result);
  const int ten = 10;
  cudaMemcpyToSymbol(factor, &ten, sizeof ten);
  compute<<<1, 1>>>(result);
  cudaDeviceSynchronize();
  fflush(stdout);
  std::cout << fetch(result) << '\n';
  if (last == "race") race<<<1, 64>>>(result);
  if (last == "parent") parent<<<1, 1>>>(result);
  cudaFree(result);
}
