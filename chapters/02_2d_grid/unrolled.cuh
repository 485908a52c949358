#pragma once

#include "problems/ragged/job.cuh"

// A thread per row, with `Copies` of the loop's body per trip. Unrolled, the loads of a trip are
// all on their way before the first is waited for. Left alone, nvcc picks a number itself.
namespace unrolled {

constexpr int block_size = 256;

template <int Copies, class Score>
__global__ void unrolled_kernel(
    const float* values, const int* offsets, int rows, Score score, Best* best) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;

  const float* row_values = values + offsets[row];
  const int length = offsets[row + 1] - offsets[row];
  Best mine = {-INFINITY, -1};
#pragma unroll Copies
  for (int i = 0; i < length; ++i) {
    mine = arg_max(mine, {score(row_values[i]), i});
  }
  best[row] = mine;
}

template <int Copies, class Score>
void launch(const RaggedJob& job, Score score) {
  const int blocks = blocks_for(job.rows, block_size);
  unrolled_kernel<Copies>
      <<<blocks, block_size>>>(job.values, job.offsets, job.rows, score, job.best);
}

}  // namespace unrolled
