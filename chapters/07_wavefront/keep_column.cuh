#pragma once

#include "problems/triangle/job.cuh"

// Loop interchange: the two loops change places. A column's chain stays in one register, and nobody
// waits.
namespace keep_column {

constexpr int block_size = 256;

__global__ void keep_column_kernel(const float* top, int m, float* bottom) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= m) return;

  float cell = top[i];
#pragma unroll 16
  for (int k = 1; k <= i; ++k) cell = cell_below(cell, k);
  bottom[i] = cell;
}

void launch(const TriangleJob& job) {
  keep_column_kernel<<<blocks_for(job.m, block_size), block_size>>>(job.top, job.m, job.bottom);
}

}  // namespace keep_column
