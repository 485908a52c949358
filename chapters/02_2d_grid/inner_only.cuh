#pragma once

#include <algorithm>

#include "02_2d_grid/packed_key.cuh"
#include "gpu/scratch.cuh"
#include "problems/ragged/job.cuh"

// Only the inner loop runs in parallel. The outer loop stays on the host, and each row gets a
// launch, and so the whole card, to itself.
namespace inner_only {

constexpr int block_size = 256;

template <class Score>
__global__ void inner_only_kernel(
    const float* values, const int* offsets, int row, Score score, Key* keys) {
  const int first = blockIdx.x * blockDim.x + threadIdx.x;
  const int stride = gridDim.x * blockDim.x;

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
  atomicMax(&keys[row], pack(mine));
}

template <class Score>
void launch(const RaggedJob& job, Score score) {
  // Enough blocks to fill the card, as long as each thread still gets a few values.
  int sms = 0;
  CUDA_CHECK(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0));
  const int blocks_per_row = std::min(16 * sms, blocks_for(job.longest_row, 8 * block_size));

  Key* keys = scratch<Key>(job.rows);
  CUDA_CHECK(cudaMemsetAsync(keys, 0, job.rows * sizeof(Key)));
  for (int row = 0; row < job.rows; ++row) {
    inner_only_kernel<<<blocks_per_row, block_size>>>(job.values, job.offsets, row, score, keys);
  }
  // Only the end of a kernel says that all of its atomics have arrived.
  unpack_keys<<<blocks_for(job.rows, block_size), block_size>>>(keys, job.rows, job.best);
}

}  // namespace inner_only
