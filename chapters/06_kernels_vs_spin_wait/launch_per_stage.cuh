#pragma once

#include "gpu/scratch.cuh"
#include "problems/stages/job.cuh"

// A launch per stage. The end of a kernel is the one barrier for all blocks that is always safe.
namespace launch_per_stage {

constexpr int block_size = 256;

// Stage k. `rest` starts as b, and loses each finished x in turn. Every row works out x[k] for
// itself, so nobody waits for anybody within a stage.
__global__ void launch_per_stage_kernel(const float* lower, int n, int k, float* rest, float* x) {
  const int row = k + blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= n) return;

  const float* column = lower + size_t(k) * n;
  const float solved = rest[k] / column[k];
  if (row == k) {
    x[k] = solved;
  } else {
    rest[row] = fmaf(-column[row], solved, rest[row]);
  }
}

void launch(const SolveJob& job) {
  float* rest = scratch<float>(job.n);
  CUDA_CHECK(cudaMemcpyAsync(rest, job.b, job.n * sizeof(float), cudaMemcpyDeviceToDevice));
  for (int k = 0; k < job.n; ++k) {
    const int blocks = blocks_for(job.n - k, block_size);
    launch_per_stage_kernel<<<blocks, block_size>>>(job.lower, job.n, k, rest, job.x);
  }
}

}  // namespace launch_per_stage
