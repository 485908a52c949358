#pragma once

#include <cuda/atomic>
#include <stdexcept>

#include "gpu/scratch.cuh"
#include "problems/stages/job.cuh"

// A home-made grid barrier with the right memory fences, and one block more than the card can hold.
// Flawed, by a deadlock: the last block cannot start until another ends, and all wait for it.
namespace one_block_too_many {

constexpr int block_size = 1024;

// How often a thread looks before it gives up. Written the way people write it, the wait has no
// such bound, and the card hangs.
constexpr int patience = 4096;

using Counter = cuda::atomic_ref<int, cuda::thread_scope_device>;

// `rest` starts as b, and loses each finished x in turn.
__global__ void one_block_too_many_kernel(
    const float* lower, int n, float* rest, float* x, int* arrivals, int* gave_up) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  const int stride = gridDim.x * blockDim.x;
  for (int k = 0; k < n; ++k) {
    for (int row = k + thread; row < n; row += stride) {
      const float* column = lower + size_t(k) * n;
      const float solved = rest[k] / column[k];
      if (row == k) {
        x[k] = solved;
      } else {
        rest[row] = fmaf(-column[row], solved, rest[row]);
      }
    }

    __syncthreads();  // The whole block has finished the stage, so thread 0 can speak for it.
    int polls = 0;
    if (threadIdx.x == 0) {
      const int all = (k + 1) * gridDim.x;
      Counter(*arrivals).fetch_add(1, cuda::memory_order_release);
      while (polls < patience && Counter(*arrivals).load(cuda::memory_order_acquire) < all) ++polls;
      if (polls == patience) atomicExch(gave_up, 1);
    }
    if (__syncthreads_or(polls == patience)) return;  // The others wait here for thread 0.
  }
}

void launch(const SolveJob& job) {
  int sms = 0;
  int blocks_per_sm = 0;
  CUDA_CHECK(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0));
  CUDA_CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
      &blocks_per_sm, one_block_too_many_kernel, block_size, 0));
  const int blocks = sms * blocks_per_sm + 1;

  float* rest = scratch<float>(job.n);
  CUDA_CHECK(cudaMemcpyAsync(rest, job.b, job.n * sizeof(float), cudaMemcpyDeviceToDevice));
  int* arrivals = scratch<int>(1);
  CUDA_CHECK(cudaMemsetAsync(arrivals, 0, sizeof(int)));
  int* gave_up = scratch<int>(1);
  CUDA_CHECK(cudaMemsetAsync(gave_up, 0, sizeof(int)));
  one_block_too_many_kernel<<<blocks, block_size>>>(
      job.lower, job.n, rest, job.x, arrivals, gave_up);

  int stuck = 0;
  CUDA_CHECK(cudaMemcpy(&stuck, gave_up, sizeof(int), cudaMemcpyDeviceToHost));
  if (stuck != 0) throw std::runtime_error("a wait gave up: without its bound it would hang");
}

}  // namespace one_block_too_many
