#pragma once

#include "problems/triangle/job.cuh"

// The threads still shift along, with a barrier in place of each launch. That is cheaper, but it
// reaches only one block, and so one multiprocessor.
namespace shift_in_one_block {

constexpr int block_size = 1024;

__global__ void shift_in_one_block_kernel(float* cells, int m) {
  for (int k = 1; k < m; ++k) {
    for (int i = k + threadIdx.x; i < m; i += blockDim.x) cells[i] = cell_below(cells[i], k);
    __syncthreads();  // The cell that this thread needs next is another thread's.
  }
}

void launch(const TriangleJob& job) {
  CUDA_CHECK(cudaMemcpyAsync(job.bottom, job.top, job.m * sizeof(float), cudaMemcpyDeviceToDevice));
  shift_in_one_block_kernel<<<1, block_size>>>(job.bottom, job.m);
}

}  // namespace shift_in_one_block
