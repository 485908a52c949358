// Programs that crash, lose output, or leave something behind.

#include <cooperative_groups.h>

#include <cstdio>

#include "sim/cures/mistake.cuh"

MISTAKE(device_pointer_on_host, "host-crash", "Move the values with cudaMemcpy") {
  const Ints values(4);
  if (cured) return values.at(2) == 0;
  return values[2] == 0;  // device_pointer_on_host
}

MISTAKE(managed_read_after_free, "host-crash", "Free it after its last use") {
  int* value = nullptr;
  cudaMallocManaged(&value, sizeof(int));
  *value = 1;
  if (!cured) cudaFree(value);                                    // managed_read_after_free
  const bool is_right = *static_cast<volatile int*>(value) == 1;  // managed_read_after_free
  if (cured) cudaFree(value);
  return is_right;
}

constexpr std::size_t large = 1 << 25;

[[gnu::noinline]] bool copy_into(int* host) {
  const Ints values(1);
  host[0] = 1;
  return cudaMemcpy(host, values, sizeof(int), cudaMemcpyDeviceToHost) == cudaSuccess;
}

[[gnu::noinline]] bool copy_into_local_array() {
  int host[large];
  return copy_into(host);
}

MISTAKE(large_local_array, "host-crash", "use std::vector") {
  cudaFree(nullptr);  // Without ./course sim, the simulator starts at the first call.
  return cured ? copy_into(std::vector<int>(large).data()) : copy_into_local_array();
}

__global__ void chatter(int lines) {
  for (int i = 0; i < lines; ++i) printf("%500d\n", i);  // printf_buffer_full
}

MISTAKE(printf_never_shown, "lost-output", "cudaDeviceSynchronize() before the end") {
  chatter<<<1, 1>>>(1);  // printf_never_shown
  return !cured || cudaDeviceSynchronize() == cudaSuccess;
}

MISTAKE(printf_buffer_full, "lost-output", "raise cudaLimitPrintfFifoSize") {
  cudaDeviceSetLimit(cudaLimitPrintfFifoSize, cured ? 4 << 20 : 1);
  chatter<<<1, 32>>>(80);
  return cudaDeviceSynchronize() == cudaSuccess;
}

MISTAKE(leak_in_loop, "note: leak", "free each after its last use") {
  for (int i = 0; i < 3; ++i) {
    void* scratch = nullptr;
    cudaMalloc(&scratch, 100);  // leak_in_loop
    if (cured) cudaFree(scratch);
  }
  return true;
}

__device__ __noinline__ int depth(int levels, volatile int* out) {
  if (levels == 0) return 0;
  *out = depth(levels - 1, out) + 1;  // recursion_too_deep
  return *out;
}

__global__ void descend(int* out, int levels) { depth(levels, out); }

MISTAKE(recursion_too_deep, "stack-overflow", "cudaLimitStackSize") {
  const Ints out(1);
  if (cured) cudaDeviceSetLimit(cudaLimitStackSize, 32 << 10);
  descend<<<1, 1>>>(out, 500);
  return out.at(0) == 500;
}

__global__ void meet(int* out) {
  cooperative_groups::this_grid().sync();  // grid_sync_in_plain_launch
  out[blockIdx.x] = 1;
}

MISTAKE(grid_sync_in_plain_launch, "trap", "cudaLaunchCooperativeKernel") {
  const Ints out(2);
  int* data = out;
  void* arguments[] = {static_cast<void*>(&data)};
  cured ? cudaLaunchCooperativeKernel(meet, 2, 1, arguments)
        : cudaLaunchKernel(meet, 2, 1, arguments);
  return out.at(1) == 1;
}
