#pragma once

#include "problems/ragged/job.cuh"

// A block per row: each thread takes every 256th value, then a tree reduction in shared memory
// combines their winners.
namespace block_tree {

constexpr int block_size = 256;

template <class Score>
__global__ void block_tree_kernel(
    const float* values, const int* offsets, int rows, Score score, Best* best) {
  const int row = blockIdx.x;
  const int thread = threadIdx.x;
  if (row >= rows) return;  // The whole block leaves together, so no barrier misses a thread.

  const float* row_values = values + offsets[row];
  const int length = offsets[row + 1] - offsets[row];
  Best mine = {-INFINITY, -1};
  for (int i = thread; i < length; i += block_size) {
    mine = arg_max(mine, {score(row_values[i]), i});
  }

  // In each round the upper half of the remaining threads hands its winners to the lower half.
  __shared__ Best winners[block_size];
  for (int half = block_size / 2; half > 0; half /= 2) {
    if (thread >= half && thread < 2 * half) winners[threadIdx.x] = mine;
    __syncthreads();  // Outside the `if`: every thread of the block must reach it.
    if (thread < half) mine = arg_max(mine, winners[threadIdx.x + half]);
  }
  if (thread == 0) best[row] = mine;
}

template <class Score>
void launch(const RaggedJob& job, Score score) {
  const int blocks = blocks_for(job.rows, 1);
  block_tree_kernel<<<blocks, block_size>>>(job.values, job.offsets, job.rows, score, job.best);
}

}  // namespace block_tree
