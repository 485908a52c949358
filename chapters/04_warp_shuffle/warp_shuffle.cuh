#pragma once

#include "problems/ragged/job.cuh"

// A warp per row: each lane takes every 32nd value, then the lanes reduce by shuffles.
namespace warp_shuffle {

constexpr int block_size = 256;

template <class Score>
__global__ void warp_shuffle_kernel(
    const float* values, const int* offsets, int rows, Score score, Best* best) {
  const int row = blockIdx.x * (blockDim.x / 32) + threadIdx.x / 32;
  const int lane = threadIdx.x % 32;
  if (row >= rows) return;  // The whole warp leaves together, so no shuffle misses a lane.

  const float* row_values = values + offsets[row];
  const int length = offsets[row + 1] - offsets[row];
  Best mine = {-INFINITY, -1};
  for (int i = lane; i < length; i += 32) {
    mine = arg_max(mine, {score(row_values[i]), i});
  }

  // The same tree, from register to register. Every lane ends up with the winner.
  for (int distance = 16; distance > 0; distance /= 2) {
    const Best other = {__shfl_xor_sync(0xffffffff, mine.score, distance),
                        __shfl_xor_sync(0xffffffff, mine.position, distance)};
    mine = arg_max(mine, other);
  }
  if (lane == 0) best[row] = mine;
}

template <class Score>
void launch(const RaggedJob& job, Score score) {
  const int blocks = blocks_for(job.rows, block_size / 32);
  warp_shuffle_kernel<<<blocks, block_size>>>(job.values, job.offsets, job.rows, score, job.best);
}

}  // namespace warp_shuffle
