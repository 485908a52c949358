#pragma once

#include "problems/nested/job.cuh"

// A group's rows lie end to end, so its two loops can be flattened into one. Lanes then wait for
// each other once, and not after every row.
namespace one_loop {

constexpr int block_size = 256;

template <class Score>
__global__ void one_loop_kernel(
    const float* values, const int* offsets, const int* first_rows, int groups, Score score,
    float* highest) {
  const int group = blockIdx.x * blockDim.x + threadIdx.x;
  if (group >= groups) return;
  const int first_row = first_rows[group];
  const int end_row = first_rows[group + 1];

  float mine = -INFINITY;
  const float* group_values = values + offsets[first_row];
  const int length = offsets[end_row] - offsets[first_row];
  for (int i = 0; i < length; ++i) mine = fmaxf(mine, score(group_values[i]));
  highest[group] = mine;
}

template <class Score>
void launch(const NestedJob& job, Score score) {
  const int blocks = blocks_for(job.groups, block_size);
  one_loop_kernel<<<blocks, block_size>>>(
      job.values, job.offsets, job.first_rows, job.groups, score, job.highest);
}

}  // namespace one_loop
