#pragma once

#include <algorithm>

#include "gpu/scratch.cuh"
#include "problems/ragged/job.cuh"

// A few blocks per row, without atomics. Each block leaves its winner in a place of its own, and a
// second kernel merges them.
namespace grid_two_kernels {

constexpr int block_size = 256;

template <class Score>
__global__ void grid_two_kernels_kernel(
    const float* values, const int* offsets, Score score, Best* winners) {
  const int row = blockIdx.x;  // Along x a grid has room for 2^31 - 1 blocks.
  const int first = blockIdx.y * blockDim.x + threadIdx.x;
  const int stride = gridDim.y * blockDim.x;

  const float* row_values = values + offsets[row];
  const int length = offsets[row + 1] - offsets[row];
  Best mine = {-INFINITY, -1};
  for (int i = first; i < length; i += stride) {
    mine = arg_max(mine, {score(row_values[i]), i});
  }

  // Every 16th thread combines 16 winners, and thread 0 combines theirs: 30 turns, not 255.
  __shared__ Best parts[block_size];
  parts[threadIdx.x] = mine;
  __syncthreads();  // Nobody may read a part before it is written.
  if (threadIdx.x % 16 == 0) {
    for (int other = 1; other < 16; ++other) mine = arg_max(mine, parts[threadIdx.x + other]);
    parts[threadIdx.x] = mine;
  }
  __syncthreads();  // Likewise for the second round.
  if (threadIdx.x > 0) return;
  for (int other = 16; other < block_size; other += 16) mine = arg_max(mine, parts[other]);
  winners[blockIdx.y * gridDim.x + row] = mine;
}

// A block of 32 threads per row. It starts when the last block of the first kernel has ended.
__global__ void merge_winners(const Best* winners, int blocks_per_row, Best* best) {
  const int row = blockIdx.x;
  Best mine = {-INFINITY, -1};
  for (int block = threadIdx.x; block < blocks_per_row; block += 32) {
    mine = arg_max(mine, winners[block * gridDim.x + row]);
  }

  __shared__ Best parts[32];
  parts[threadIdx.x] = mine;
  __syncthreads();  // Nobody may read a part before it is written.
  if (threadIdx.x > 0) return;
  for (int other = 1; other < 32; ++other) mine = arg_max(mine, parts[other]);
  best[row] = mine;
}

template <class Score>
void launch(const RaggedJob& job, Score score) {
  if (job.rows == 0) return;  // A launch of no blocks is an error.

  // Enough blocks to fill the card, as long as each thread still gets a few values.
  int sms = 0;
  CUDA_CHECK(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0));
  const int blocks_per_row =
      std::min(blocks_for(16 * sms, job.rows), blocks_for(job.longest_row, 8 * block_size));

  // The winner of a row's only block is the answer already.
  Best* winners = blocks_per_row == 1 ? job.best : scratch<Best>(job.rows * blocks_per_row);
  const dim3 grid(job.rows, blocks_per_row);
  grid_two_kernels_kernel<<<grid, block_size>>>(job.values, job.offsets, score, winners);
  if (blocks_per_row > 1) merge_winners<<<job.rows, 32>>>(winners, blocks_per_row, job.best);
}

}  // namespace grid_two_kernels
