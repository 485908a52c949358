#pragma once

#include "02_2d_grid/packed_key.cuh"
#include "gpu/scratch.cuh"
#include "problems/ragged/job.cuh"

// Load balancing over the whole input: every thread gets the same number of values, whatever rows
// they are in. It cannot know who else has part of a row, so it reports each with an atomic.
namespace even_atomics {

constexpr int block_size = 256;
constexpr int values_per_thread = 16;

// A binary search: the first place in `sorted` whose number is above `wanted`, or else `count`.
__device__ int upper_bound(const int* sorted, int count, int wanted) {
  int low = 0;
  for (int high = count; low < high;) {
    const int middle = low + (high - low) / 2;
    if (sorted[middle] <= wanted) low = middle + 1;
    else high = middle;
  }
  return low;
}

template <class Score>
__global__ void even_atomics_kernel(
    const float* values, const int* offsets, int rows, int value_count, Score score, Key* keys) {
  const int first = (blockIdx.x * blockDim.x + threadIdx.x) * values_per_thread;
  if (first >= value_count) return;
  const int end = min(first + values_per_thread, value_count);

  // The load-balancing search: the last row that starts at or before this thread's first value.
  int row = upper_bound(offsets, rows, first) - 1;
  Best mine = {-INFINITY, -1};
  for (int i = first; i < end; ++i) {
    if (i == offsets[row + 1]) {
      atomicMax(&keys[row], pack(mine));
      mine = {-INFINITY, -1};
      while (i == offsets[row + 1]) ++row;  // A run of empty rows is one thread's bad luck.
    }
    mine = arg_max(mine, {score(values[i]), i - offsets[row]});
  }
  atomicMax(&keys[row], pack(mine));
}

template <class Score>
void launch(const RaggedJob& job, Score score) {
  Key* keys = scratch<Key>(job.rows);
  CUDA_CHECK(cudaMemsetAsync(keys, 0, job.rows * sizeof(Key)));
  const int blocks = blocks_for(job.value_count, block_size * values_per_thread);
  even_atomics_kernel<<<blocks, block_size>>>(
      job.values, job.offsets, job.rows, job.value_count, score, keys);
  // Only the end of a kernel says that all of its atomics have arrived.
  unpack_keys<<<blocks_for(job.rows, block_size), block_size>>>(keys, job.rows, job.best);
}

}  // namespace even_atomics
