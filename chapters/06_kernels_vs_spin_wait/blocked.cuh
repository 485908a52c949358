#pragma once

#include <cuda/atomic>

#include "gpu/scratch.cuh"
#include "problems/stages/job.cuh"

// A block owns 32 rows, so blocks wait for each other once per 32 stages. Warp 0 solves their tile
// on the diagonal, once the other warps have subtracted the tiles to its left.
namespace blocked {

constexpr int block_size = 256;
constexpr int helpers = block_size / 32 - 1;  // All warps but the first.

using Flag = cuda::atomic_ref<int, cuda::thread_scope_device>;

__global__ void blocked_kernel(
    const float* lower, int n, const float* b, float* x, int* ready, int* tickets) {
  // Blocks start in no promised order. By ticket, a block waits only for ones that have started.
  __shared__ int ticket;
  if (threadIdx.x == 0) ticket = atomicAdd(tickets, 1);
  __syncthreads();  // Every thread needs the number that thread 0 drew.

  const int warp = threadIdx.x / 32;
  const int lane = threadIdx.x % 32;
  const int row = ticket * 32 + lane;

  // Loads go before the waits, to overlap them. Warp 0 fetches its rows of the diagonal tile.
  float diagonal[32];
#pragma unroll
  for (int k = 0; k < 32; ++k) {
    diagonal[k] = warp == 0 && row < n && k < lane ? lower[size_t(ticket * 32 + k) * n + row] : 0;
  }
  const float reciprocal = row < n ? 1 / lower[size_t(row) * n + row] : 0;
  float rest = row < n ? b[row] : 0;

  // The helpers take turns at the tiles to the left, and multiply each by its 32 unknowns.
  __shared__ float sums[helpers][32];
  if (warp > 0) {
    float sum = 0;
    for (int tile = warp - 1; tile < ticket; tile += helpers) {
      float left[32];
#pragma unroll
      for (int k = 0; k < 32; ++k) left[k] = row < n ? lower[size_t(tile * 32 + k) * n + row] : 0;
      for (int polls = 0; Flag(ready[tile]).load(cuda::memory_order_acquire) == 0; ++polls) {
        if (polls == 1 << 25) __trap();  // If an edit breaks the kernel, fail rather than hang.
      }
      const float known = x[tile * 32 + lane];
#pragma unroll
      for (int k = 0; k < 32; ++k) sum = fmaf(left[k], __shfl_sync(0xffffffff, known, k), sum);
    }
    sums[warp - 1][lane] = sum;
  }
  __syncthreads();  // All the sums are there.
  if (warp > 0) return;

  // The 32 stages of the tile on the diagonal. Each hand-over is a shuffle, not a trip to L2.
  for (int helper = 0; helper < helpers; ++helper) rest -= sums[helper][lane];
#pragma unroll
  for (int k = 0; k < 32; ++k) {
    rest = fmaf(-diagonal[k], __shfl_sync(0xffffffff, rest * reciprocal, k), rest);
  }
  const float solved = rest * reciprocal;
  if (row < n) x[row] = solved;
  __syncwarp();  // Now lane 0's release covers the x that the other lanes stored.
  if (lane == 0) Flag(ready[ticket]).store(1, cuda::memory_order_release);
}

void launch(const SolveJob& job) {
  const int blocks = blocks_for(job.n, 32);
  int* ready = scratch<int>(blocks);
  CUDA_CHECK(cudaMemsetAsync(ready, 0, blocks * sizeof(int)));
  int* tickets = scratch<int>(1);
  CUDA_CHECK(cudaMemsetAsync(tickets, 0, sizeof(int)));
  blocked_kernel<<<blocks, block_size>>>(job.lower, job.n, job.b, job.x, ready, tickets);
}

}  // namespace blocked
