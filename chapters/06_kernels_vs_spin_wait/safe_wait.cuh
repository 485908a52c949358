#pragma once

#include <cuda/atomic>

#include "gpu/scratch.cuh"
#include "problems/stages/job.cuh"

// No barrier: a thread keeps its row, and spins on a flag until the x that it needs next is there.
// Three things make that safe: an atomic flag, release and acquire, and a ticket.
namespace safe_wait {

constexpr int block_size = 256;

using Flag = cuda::atomic_ref<int, cuda::thread_scope_device>;

__global__ void safe_wait_kernel(
    const float* lower, int n, const float* b, float* x, int* ready, int* tickets) {
  // Blocks start in no promised order. By ticket, a block waits only for ones that have started.
  __shared__ int ticket;
  if (threadIdx.x == 0) ticket = atomicAdd(tickets, 1);
  __syncthreads();  // Every thread needs the number that thread 0 drew.

  const int first_row = ticket * blockDim.x;
  const int row = first_row + threadIdx.x;
  const float diagonal = row < n ? lower[size_t(row) * n + row] : 1;
  float rest = row < n ? b[row] : 0;

  for (int k = 0; k < min(first_row + block_size, n); ++k) {
    if (row == k) {
      x[k] = rest / diagonal;
      // Release: whoever sees the flag also sees all that this thread wrote before it.
      Flag(ready[k]).store(1, cuda::memory_order_release);
    }
    __syncwarp();  // The lane that raises the flag goes before the lanes that spin on it.
    if (row > k && row < n) {
      const float entry = lower[size_t(k) * n + row];  // On its way while the thread waits.
      // Acquire: no later load can be served from before the flag was seen.
      for (int polls = 0; Flag(ready[k]).load(cuda::memory_order_acquire) == 0; ++polls) {
        if (polls == 1 << 25) __trap();  // If an edit breaks the kernel, fail rather than hang.
      }
      rest = fmaf(-entry, x[k], rest);
    }
  }
}

void launch(const SolveJob& job) {
  int* ready = scratch<int>(job.n);
  CUDA_CHECK(cudaMemsetAsync(ready, 0, job.n * sizeof(int)));
  int* tickets = scratch<int>(1);
  CUDA_CHECK(cudaMemsetAsync(tickets, 0, sizeof(int)));
  const int blocks = blocks_for(job.n, block_size);
  safe_wait_kernel<<<blocks, block_size>>>(job.lower, job.n, job.b, job.x, ready, tickets);
}

}  // namespace safe_wait
