#pragma once

#include "problems/neighbour/job.cuh"

// Each thread reads its neighbour's result by a shuffle. Flawed: the first argument is a set of
// lanes, one bit each, and this passes the neighbour's lane number.
namespace lane_as_mask {

constexpr int block_size = 256;

template <class Score>
__global__ void lane_as_mask_kernel(
    const float* values, const int* offsets, int rows, Score score, Best* best, float* next_door) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;

  Best mine = {-INFINITY, -1};
  if (row < rows) {  // The others may not return: one of them may be the last row's neighbour.
    const float* row_values = values + offsets[row];
    const int length = offsets[row + 1] - offsets[row];
    for (int i = 0; i < length; ++i) {
      mine = arg_max(mine, {score(row_values[i]), i});
    }
  }

  // Flipping the lowest bit pairs each even thread with the odd one after it.
  const float theirs = __shfl_xor_sync((threadIdx.x % 32) ^ 1, mine.score, 1);

  if (row >= rows) return;
  best[row] = mine;
  next_door[row] = theirs;
}

template <class Score>
void launch(const NeighbourJob& job, Score score) {
  const int blocks = blocks_for(job.rows, block_size);
  lane_as_mask_kernel<<<blocks, block_size>>>(
      job.values, job.offsets, job.rows, score, job.best, job.next_door);
}

}  // namespace lane_as_mask
