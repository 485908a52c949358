#pragma once

#include "problems/ragged/job.cuh"

// The CPU's loop, unchanged, on one thread of the GPU.
namespace one_thread {

template <class Score>
__global__ void one_thread_kernel(
    const float* values, const int* offsets, int rows, Score score, Best* best) {
  for (int row = 0; row < rows; ++row) {
    const float* row_values = values + offsets[row];
    const int length = offsets[row + 1] - offsets[row];
    Best mine = {-INFINITY, -1};
    for (int i = 0; i < length; ++i) {
      mine = arg_max(mine, {score(row_values[i]), i});
    }
    best[row] = mine;
  }
}

template <class Score>
void launch(const RaggedJob& job, Score score) {
  one_thread_kernel<<<1, 1>>>(job.values, job.offsets, job.rows, score, job.best);
}

}  // namespace one_thread
