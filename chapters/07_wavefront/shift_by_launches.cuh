#pragma once

#include "problems/triangle/job.cuh"

// Stage k starts at column k, so it is natural to give that column to thread 0. But then every
// column changes hands at every stage, and all threads must wait for each other: a launch each.
namespace shift_by_launches {

constexpr int block_size = 256;

__global__ void shift_by_launches_kernel(float* cells, int m, int k) {
  const int i = k + blockIdx.x * blockDim.x + threadIdx.x;
  if (i < m) cells[i] = cell_below(cells[i], k);
}

void launch(const TriangleJob& job) {
  CUDA_CHECK(cudaMemcpyAsync(job.bottom, job.top, job.m * sizeof(float), cudaMemcpyDeviceToDevice));
  for (int k = 1; k < job.m; ++k) {
    shift_by_launches_kernel<<<blocks_for(job.m - k, block_size), block_size>>>(
        job.bottom, job.m, k);
  }
}

}  // namespace shift_by_launches
