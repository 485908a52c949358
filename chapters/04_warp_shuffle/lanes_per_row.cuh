#pragma once

#include "problems/ragged/job.cuh"

// Several rows in one warp: `Lanes` lanes share a row, and reduce by shuffles.
namespace lanes_per_row {

constexpr int block_size = 256;

template <int Lanes, class Score>
__global__ void lanes_per_row_kernel(
    const float* values, const int* offsets, int rows, Score score, Best* best) {
  const int row = blockIdx.x * (blockDim.x / Lanes) + threadIdx.x / Lanes;
  const int lane = threadIdx.x % Lanes;

  Best mine = {-INFINITY, -1};
  if (row < rows) {  // The others stay, since the shuffles name all 32 lanes.
    const float* row_values = values + offsets[row];
    const int length = offsets[row + 1] - offsets[row];
    for (int i = lane; i < length; i += Lanes) {
      mine = arg_max(mine, {score(row_values[i]), i});
    }
  }

  // A distance below `Lanes` never reaches into the lanes of another row.
  for (int distance = Lanes / 2; distance > 0; distance /= 2) {
    const Best other = {__shfl_xor_sync(0xffffffff, mine.score, distance),
                        __shfl_xor_sync(0xffffffff, mine.position, distance)};
    mine = arg_max(mine, other);
  }
  if (row < rows && lane == 0) best[row] = mine;
}

template <int Lanes, class Score>
void launch(const RaggedJob& job, Score score) {
  const int blocks = blocks_for(job.rows, block_size / Lanes);
  lanes_per_row_kernel<Lanes>
      <<<blocks, block_size>>>(job.values, job.offsets, job.rows, score, job.best);
}

}  // namespace lanes_per_row
