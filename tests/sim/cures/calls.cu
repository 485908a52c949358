// Calls of the runtime that fail.

#include <thrust/execution_policy.h>
#include <thrust/fill.h>

#include "sim/cures/mistake.cuh"

MISTAKE(wrong_direction, "failed-call", "Say cudaMemcpyDeviceToHost") {
  const Ints values(8);
  int host[8] = {1};
  const cudaMemcpyKind kind = cured ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice;
  cudaMemcpy(host, values, sizeof host, kind);  // wrong_direction
  return host[0] == 0;
}

MISTAKE(address_of_pointer, "failed-call", "not that pointer's address") {
  const Ints values(2);
  int* device = values;
  const int host[2] = {4, 5};
  void* to = cured ? static_cast<void*>(device) : static_cast<void*>(&device);
  cudaMemcpy(to, host, sizeof host, cudaMemcpyHostToDevice);  // address_of_pointer
  return values.at(1) == 5;
}

void allocate_into_copy(int* pointer) { cudaMalloc(&pointer, sizeof(int)); }

MISTAKE(pointer_passed_by_value, "failed-call", "set a copy of the pointer") {
  int* device = nullptr;
  cured ? static_cast<void>(cudaMalloc(&device, sizeof(int))) : allocate_into_copy(device);
  const cudaError_t error = cudaMemset(device, 0, sizeof(int));  // pointer_passed_by_value
  cudaFree(device);
  return error == cudaSuccess;
}

MISTAKE(copy_longer_than_allocation, "failed-call", "multiply it by sizeof the element") {
  const std::vector<double> host(100);
  double* device = nullptr;
  cudaMalloc(&device, cured ? 100 * sizeof(double) : 100);  // copy_longer_than_allocation
  const cudaError_t error = cudaMemcpy(device, host.data(), 800, cudaMemcpyHostToDevice);
  cudaFree(device);
  return error == cudaSuccess;
}

MISTAKE(double_free, "failed-call", "freed already") {
  int* device = nullptr;
  cudaMalloc(&device, 4);
  cudaFree(device);                                 // double_free
  return cured || cudaFree(device) == cudaSuccess;  // double_free
}

MISTAKE(pinned_memory_to_cudaFree, "failed-call", "needs cudaFreeHost") {
  int* pinned = nullptr;
  cudaMallocHost(&pinned, 4);  // pinned_memory_to_cudaFree
  return (cured ? cudaFreeHost(pinned) : cudaFree(pinned)) == cudaSuccess;
}

__constant__ int weights[2];

MISTAKE(plain_copy_to_variable, "failed-call", "use cudaMemcpyToSymbol") {
  int host[2] = {3, 4};
  if (cured) cudaMemcpyToSymbol(weights, host, sizeof host);
  if (!cured) cudaMemcpy(weights, host, 8, cudaMemcpyHostToDevice);  // plain_copy_to_variable
  cudaMemcpyFromSymbol(host, weights, sizeof host);
  return host[1] == 4;
}

MISTAKE(square_block_too_large, "failed-call", "1 to 1,024 threads") {
  const Ints values(1);
  const unsigned side = cured ? 32 : 64;
  add<<<1, dim3(side, side)>>>(values, 0, 1);  // square_block_too_large
  return cudaPeekAtLastError() == cudaSuccess;
}

MISTAKE(grid_of_no_blocks, "failed-call", "Round their number up") {
  const Ints values(100);
  add<<<(100 + (cured ? 255 : 0)) / 256, 256>>>(values, 100, 1);  // grid_of_no_blocks
  return values.at(99) == 1;
}

MISTAKE(stream_used_after_its_end, "failed-call", "has been destroyed") {
  const Ints values(1);
  cudaStream_t stream = nullptr;
  cudaStreamCreate(&stream);
  if (!cured) cudaStreamDestroy(stream);
  add<<<1, 1, 0, stream>>>(values, 1, 1);  // stream_used_after_its_end
  if (cured) cudaStreamDestroy(stream);
  return values.at(0) == 1;
}

MISTAKE(error_cleared_by_thrust, "failed-call", "1 to 1,024 threads") {
  const Ints values(2);
  add<<<1, cured ? 1 : 2000>>>(values, 1, 1);  // error_cleared_by_thrust
  thrust::fill_n(thrust::device, values + 1, 1, 7);
  return values.at(0) == 1;
}

MISTAKE(error_fetched_and_fatal, "failed-call", "1 to 1,024 threads") {
  add<<<1, cured ? 1 : 2000>>>(nullptr, 0, 1);  // error_fetched_and_fatal
  return cudaGetLastError() == cudaSuccess;
}

MISTAKE(error_fetched_and_handled, "note: failed-call", "went on") {
  const Ints values(1);
  int threads = cured ? 1024 : 4096;
  do {
    add<<<1, threads>>>(values, 1, 1);  // error_fetched_and_handled
    threads /= 2;
  } while (cudaGetLastError() != cudaSuccess);
  return values.at(0) == 1;
}

MISTAKE(too_much_memory, "note: failed-call", "cudaErrorMemoryAllocation") {
  void* memory = nullptr;
  cudaMalloc(&memory, std::size_t{1} << (cured ? 10 : 50));  // too_much_memory
  return cudaFree(memory) == cudaSuccess;
}
