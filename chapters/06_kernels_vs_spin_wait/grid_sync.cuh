#pragma once

#include <cooperative_groups.h>

#include <algorithm>

#include "gpu/scratch.cuh"
#include "problems/stages/job.cuh"

// The loop over the stages moves into the kernel, with a barrier for the whole grid after each.
namespace grid_sync {

constexpr int block_size = 256;

// `rest` starts as b, and loses each finished x in turn.
__global__ void grid_sync_kernel(const float* lower, int n, float* rest, float* x) {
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
    cooperative_groups::this_grid().sync();
  }
}

void launch(SolveJob job) {
  int sms = 0;
  int blocks_per_sm = 0;
  CUDA_CHECK(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0));
  CUDA_CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
      &blocks_per_sm, grid_sync_kernel, block_size, 0));
  const int blocks = std::min(blocks_for(job.n, block_size), sms * blocks_per_sm);

  float* rest = scratch<float>(job.n);
  CUDA_CHECK(cudaMemcpyAsync(rest, job.b, job.n * sizeof(float), cudaMemcpyDeviceToDevice));
  // A cooperative launch starts all its blocks at once, or is refused. That makes the wait safe.
  void* arguments[] = {&job.lower, &job.n, &rest, &job.x};
  CUDA_CHECK(cudaLaunchCooperativeKernel(grid_sync_kernel, blocks, block_size, arguments));
}

}  // namespace grid_sync
