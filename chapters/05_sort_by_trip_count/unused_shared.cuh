#pragma once

#include "problems/ragged/job.cuh"

// An experiment: a thread per row with no sort, but with as much shared memory as the sort takes.
// It is never touched. It is taken out of the L1 cache all the same.
namespace unused_shared {

constexpr int block_size = 256;

template <class Score>
__global__ void unused_shared_kernel(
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
  // A launch's third number asks for shared memory. This is what sort_in_block's arrays come to.
  const int shared_bytes = 3232;
  const int blocks = blocks_for(job.rows, block_size);
  unused_shared_kernel<<<blocks, block_size, shared_bytes>>>(
      job.values, job.offsets, job.rows, score, job.best);
}

}  // namespace unused_shared
