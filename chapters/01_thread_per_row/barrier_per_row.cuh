#pragma once

#include "problems/nested/job.cuh"

// A thread per group of rows, with the block held in step row by row, as if its threads could get
// in each other's way.
namespace barrier_per_row {

constexpr int block_size = 256;

template <class Score>
__global__ void barrier_per_row_kernel(
    const float* values, const int* offsets, const int* first_rows, int groups, Score score,
    float* highest) {
  const int group = blockIdx.x * blockDim.x + threadIdx.x;
  // A thread without a group gets no rows. It may not return: there are barriers ahead.
  const int first_row = first_rows[min(group, groups)];
  const int end_row = first_rows[min(group + 1, groups)];

  float mine = -INFINITY;
  // Every thread must reach a barrier, so all go round until the last has no row left.
  for (int row = first_row; __syncthreads_or(row < end_row); ++row) {
    if (row >= end_row) continue;
    const float* row_values = values + offsets[row];
    const int length = offsets[row + 1] - offsets[row];
    for (int i = 0; i < length; ++i) mine = fmaxf(mine, score(row_values[i]));
  }
  if (group < groups) highest[group] = mine;
}

template <class Score>
void launch(const NestedJob& job, Score score) {
  const int blocks = blocks_for(job.groups, block_size);
  barrier_per_row_kernel<<<blocks, block_size>>>(
      job.values, job.offsets, job.first_rows, job.groups, score, job.highest);
}

}  // namespace barrier_per_row
