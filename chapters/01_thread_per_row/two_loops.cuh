#pragma once

#include "problems/nested/job.cuh"

// A thread per group of rows, with no barrier. The threads share nothing, so there is nothing to
// wait for, however their loops differ.
namespace two_loops {

constexpr int block_size = 256;

template <class Score>
__global__ void two_loops_kernel(
    const float* values, const int* offsets, const int* first_rows, int groups, Score score,
    float* highest) {
  const int group = blockIdx.x * blockDim.x + threadIdx.x;
  if (group >= groups) return;
  const int first_row = first_rows[group];
  const int end_row = first_rows[group + 1];

  float mine = -INFINITY;
  for (int row = first_row; row < end_row; ++row) {
    const float* row_values = values + offsets[row];
    const int length = offsets[row + 1] - offsets[row];
    for (int i = 0; i < length; ++i) mine = fmaxf(mine, score(row_values[i]));
  }
  highest[group] = mine;
}

template <class Score>
void launch(const NestedJob& job, Score score) {
  const int blocks = blocks_for(job.groups, block_size);
  two_loops_kernel<<<blocks, block_size>>>(
      job.values, job.offsets, job.first_rows, job.groups, score, job.highest);
}

}  // namespace two_loops
