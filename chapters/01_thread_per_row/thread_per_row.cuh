#pragma once

#include "problems/ragged/job.cuh"

// A thread per row: the outer loop becomes the grid. A lane whose row is done idles until its
// warp's longest row ends, which is warp divergence.
namespace thread_per_row {

constexpr int block_size = 256;

template <class Score>
__global__ void thread_per_row_kernel(
    const float* values, const int* offsets, int rows, Score score, Best* best) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;

  const float* row_values = values + offsets[row];
  const int length = offsets[row + 1] - offsets[row];
  Best mine = {-INFINITY, -1};
  for (int i = 0; i < length; ++i) {
    mine = arg_max(mine, {score(row_values[i]), i});
  }
  best[row] = mine;
}

template <class Score>
void launch(const RaggedJob& job, Score score) {
  const int blocks = blocks_for(job.rows, block_size);
  thread_per_row_kernel<<<blocks, block_size>>>(job.values, job.offsets, job.rows, score, job.best);
}

}  // namespace thread_per_row
