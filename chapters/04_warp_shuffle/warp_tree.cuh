#pragma once

#include "problems/ragged/job.cuh"

// A warp per row: each lane takes every 32nd value, then a tree reduction in shared memory combines
// their winners.
namespace warp_tree {

constexpr int block_size = 256;

template <class Score>
__global__ void warp_tree_kernel(
    const float* values, const int* offsets, int rows, Score score, Best* best) {
  const int row = blockIdx.x * (blockDim.x / 32) + threadIdx.x / 32;
  const int lane = threadIdx.x % 32;
  if (row >= rows) return;  // The whole warp leaves together, so no barrier misses a lane.

  const float* row_values = values + offsets[row];
  const int length = offsets[row + 1] - offsets[row];
  Best mine = {-INFINITY, -1};
  for (int i = lane; i < length; i += 32) {
    mine = arg_max(mine, {score(row_values[i]), i});
  }

  // In each round the upper half of the remaining threads hands its winners to the lower half.
  __shared__ Best winners[block_size];
  for (int half = 16; half > 0; half /= 2) {
    if (lane >= half && lane < 2 * half) winners[threadIdx.x] = mine;
    __syncwarp();  // Enough, because the tree stays inside one warp.
    if (lane < half) mine = arg_max(mine, winners[threadIdx.x + half]);
  }
  if (lane == 0) best[row] = mine;
}

template <class Score>
void launch(const RaggedJob& job, Score score) {
  const int blocks = blocks_for(job.rows, block_size / 32);
  warp_tree_kernel<<<blocks, block_size>>>(job.values, job.offsets, job.rows, score, job.best);
}

}  // namespace warp_tree
