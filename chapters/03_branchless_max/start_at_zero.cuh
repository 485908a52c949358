#pragma once

#include "problems/ragged/job.cuh"

// A thread per row whose maximum starts at 0. Flawed: a row with no score above 0 seems to have no
// winner.
namespace start_at_zero {

constexpr int block_size = 256;

template <class Score>
__global__ void start_at_zero_kernel(
    const float* values, const int* offsets, int rows, Score score, Best* best) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;

  const float* row_values = values + offsets[row];
  const int length = offsets[row + 1] - offsets[row];
  Best mine = {0, -1};
  for (int i = 0; i < length; ++i) {
    mine = arg_max(mine, {score(row_values[i]), i});
  }
  // A row without a winner is put right here, so that only the start is at fault.
  best[row] = mine.position < 0 ? Best{-INFINITY, -1} : mine;
}

template <class Score>
void launch(const RaggedJob& job, Score score) {
  const int blocks = blocks_for(job.rows, block_size);
  start_at_zero_kernel<<<blocks, block_size>>>(job.values, job.offsets, job.rows, score, job.best);
}

}  // namespace start_at_zero
