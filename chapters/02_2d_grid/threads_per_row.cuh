#pragma once

#include "problems/ragged/job.cuh"

// A few threads per row. They take turns along it, so at any moment they read neighbouring values:
// their loads are coalesced.
namespace threads_per_row {

constexpr int block_size = 256;

template <int Threads, class Score>
__global__ void threads_per_row_kernel(
    const float* values, const int* offsets, int rows, Score score, Best* best) {
  const int row = blockIdx.x * (blockDim.x / Threads) + threadIdx.x / Threads;
  const int member = threadIdx.x % Threads;

  Best mine = {-INFINITY, -1};
  if (row < rows) {  // The others may not return: there is a barrier ahead.
    const float* row_values = values + offsets[row];
    const int length = offsets[row + 1] - offsets[row];
    for (int i = member; i < length; i += Threads) {
      mine = arg_max(mine, {score(row_values[i]), i});
    }
  }

  // The first of a row's threads reads the others' winners, one by one.
  __shared__ Best parts[block_size];
  parts[threadIdx.x] = mine;
  __syncthreads();  // Nobody may read a part before it is written.
  if (row >= rows || member > 0) return;
  for (int other = 1; other < Threads; ++other) mine = arg_max(mine, parts[threadIdx.x + other]);
  best[row] = mine;
}

template <int Threads, class Score>
void launch(const RaggedJob& job, Score score) {
  const int blocks = blocks_for(job.rows, block_size / Threads);
  threads_per_row_kernel<Threads>
      <<<blocks, block_size>>>(job.values, job.offsets, job.rows, score, job.best);
}

}  // namespace threads_per_row
