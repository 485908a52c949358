#pragma once

#include "problems/neighbour/job.cuh"

// Each thread reads its neighbour's result from shared memory. Flawed, by a race condition: it
// counts on the warp to have come together after the loop. It often has; nothing promises it.
namespace no_barrier {

constexpr int block_size = 256;

template <class Score>
__global__ void no_barrier_kernel(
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
  __shared__ float scores[block_size];
  scores[threadIdx.x] = mine.score;
  const float theirs = scores[threadIdx.x ^ 1];

  if (row >= rows) return;
  best[row] = mine;
  next_door[row] = theirs;
}

template <class Score>
void launch(const NeighbourJob& job, Score score) {
  const int blocks = blocks_for(job.rows, block_size);
  no_barrier_kernel<<<blocks, block_size>>>(
      job.values, job.offsets, job.rows, score, job.best, job.next_door);
}

}  // namespace no_barrier
