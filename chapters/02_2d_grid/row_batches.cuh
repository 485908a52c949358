#pragma once

#include <algorithm>

#include "02_2d_grid/packed_key.cuh"
#include "gpu/scratch.cuh"
#include "problems/ragged/job.cuh"

// A thread per value, launched on as many rows at a time as a grid's y has room for.
namespace row_batches {

constexpr int block_size = 256;

template <class Score>
__global__ void row_batches_kernel(
    const float* values, const int* offsets, int first_row, Score score, Key* keys) {
  const int row = first_row + blockIdx.y;
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= offsets[row + 1] - offsets[row]) return;

  // The better a score and its position, the larger their packed key.
  atomicMax(&keys[row], pack({score(values[offsets[row] + i]), i}));
}

template <class Score>
void launch(const RaggedJob& job, Score score) {
  Key* keys = scratch<Key>(job.rows);
  CUDA_CHECK(cudaMemsetAsync(keys, 0, job.rows * sizeof(Key)));
  // Short rows get small blocks, though never less than a warp.
  const int threads = std::clamp(job.longest_row, 32, block_size);
  for (int first_row = 0; first_row < job.rows; first_row += 65535) {
    const dim3 grid(blocks_for(job.longest_row, threads), std::min(job.rows - first_row, 65535));
    row_batches_kernel<<<grid, threads>>>(job.values, job.offsets, first_row, score, keys);
    // A launch returns no status, so a refusal has to be asked for.
    CUDA_CHECK(cudaGetLastError());
  }
  // Only the end of a kernel says that all of its atomics have arrived.
  unpack_keys<<<blocks_for(job.rows, block_size), block_size>>>(keys, job.rows, job.best);
}

}  // namespace row_batches
