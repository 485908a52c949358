#pragma once

#include "02_2d_grid/packed_key.cuh"
#include "problems/ragged/job.cuh"

// A warp per row, reduced by the instruction that cards have from sm_80 on.
namespace hardware_reduce {

constexpr int block_size = 256;

template <class Score>
__global__ void hardware_reduce_kernel(
    const float* values, const int* offsets, int rows, Score score, Best* best) {
  const int row = blockIdx.x * (blockDim.x / 32) + threadIdx.x / 32;
  const int lane = threadIdx.x % 32;
  if (row >= rows) return;  // The whole warp leaves together, so no reduction misses a lane.

  const float* row_values = values + offsets[row];
  const int length = offsets[row + 1] - offsets[row];
  Best mine = {-INFINITY, -1};
  for (int i = lane; i < length; i += 32) {
    mine = arg_max(mine, {score(row_values[i]), i});
  }

#if __CUDA_ARCH__ >= 800
  // It takes only 32-bit integers, so the packed key's two halves go in turn: the score, then the
  // position among the lanes that have that score.
  const Key key = pack(mine);
  const unsigned my_score = key >> 32;
  const unsigned my_position = key;
  const unsigned top_score = __reduce_max_sync(0xffffffff, my_score);
  const unsigned position = __reduce_max_sync(0xffffffff, my_score == top_score ? my_position : 0);
  mine = unpack(Key{top_score} << 32 | position);
#else  // A build for an older card has only shuffles.
  for (int distance = 16; distance > 0; distance /= 2) {
    const Best other = {__shfl_xor_sync(0xffffffff, mine.score, distance),
                        __shfl_xor_sync(0xffffffff, mine.position, distance)};
    mine = arg_max(mine, other);
  }
#endif
  if (lane == 0) best[row] = mine;
}

template <class Score>
void launch(const RaggedJob& job, Score score) {
  const int blocks = blocks_for(job.rows, block_size / 32);
  hardware_reduce_kernel<<<blocks, block_size>>>(
      job.values, job.offsets, job.rows, score, job.best);
}

}  // namespace hardware_reduce
