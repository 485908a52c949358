#pragma once

#include <stdexcept>

#include "gpu/scratch.cuh"
#include "problems/stages/job.cuh"

// No barrier: a thread keeps its row, and spins on a volatile flag. Flawed, for want of a memory
// fence: the flag is seen, but nothing says that x[k] is. An old copy of it may be in L1.
namespace volatile_spin {

constexpr int block_size = 256;

// How often a thread looks before it gives up. Written the way people write it, the wait has no
// such bound, and the card hangs.
constexpr int patience = 4096;

__global__ void volatile_spin_kernel(
    const float* lower, int n, const float* b, float* x, volatile int* ready, int* gave_up) {
  const int first_row = blockIdx.x * blockDim.x;
  const int row = first_row + threadIdx.x;
  const float diagonal = row < n ? lower[size_t(row) * n + row] : 1;
  float rest = row < n ? b[row] : 0;
  bool patient = true;

  for (int k = 0; k < min(first_row + block_size, n); ++k) {
    if (row == k) {
      x[k] = rest / diagonal;
      ready[k] = 1;
    }
    __syncwarp();  // The lane that raises the flag goes before the lanes that spin on it.
    if (row > k && row < n) {
      const float entry = lower[size_t(k) * n + row];  // On its way while the thread waits.
      for (int polls = 0; patient && ready[k] == 0; ++polls) patient = polls < patience;
      rest = fmaf(-entry, x[k], rest);
    }
  }
  if (!patient) *gave_up = 1;
}

void launch(const SolveJob& job) {
  int* ready = scratch<int>(job.n);
  CUDA_CHECK(cudaMemsetAsync(ready, 0, job.n * sizeof(int)));
  int* gave_up = scratch<int>(1);
  CUDA_CHECK(cudaMemsetAsync(gave_up, 0, sizeof(int)));
  const int blocks = blocks_for(job.n, block_size);
  volatile_spin_kernel<<<blocks, block_size>>>(job.lower, job.n, job.b, job.x, ready, gave_up);

  int stuck = 0;
  CUDA_CHECK(cudaMemcpy(&stuck, gave_up, sizeof(int), cudaMemcpyDeviceToHost));
  if (stuck != 0) throw std::runtime_error("a wait gave up: without its bound it would hang");
}

}  // namespace volatile_spin
