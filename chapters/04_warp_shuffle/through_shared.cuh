#pragma once

#include "problems/neighbour/job.cuh"

// Each thread reads its neighbour's result from shared memory. Lanes leave a ragged loop at
// different times, so they have to wait for each other first.
namespace through_shared {

constexpr int block_size = 256;

template <class Score>
__global__ void through_shared_kernel(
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
  __syncwarp();  // The early lanes wait, and the late ones' stores become visible.
  const float theirs = scores[threadIdx.x ^ 1];

  if (row >= rows) return;
  best[row] = mine;
  next_door[row] = theirs;
}

template <class Score>
void launch(const NeighbourJob& job, Score score) {
  const int blocks = blocks_for(job.rows, block_size);
  through_shared_kernel<<<blocks, block_size>>>(
      job.values, job.offsets, job.rows, score, job.best, job.next_door);
}

}  // namespace through_shared
