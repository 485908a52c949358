#pragma once

#include <vector>

#include "problems/hot_loop.hpp"
#include "problems/ragged/host_job.cuh"

// The loop that the course starts from, on one core of the CPU.
namespace cpu_loop {

// HOT_LOOP only lets the compiler use the processor's own multiply-add, so that the race is fair.
template <class Score>
HOT_LOOP void loop_over_rows(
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
void launch(const HostJob& job, Score score) {
  std::vector<Best> best(job.rows);
  loop_over_rows(job.host_values, job.host_offsets, job.rows, score, best.data());
  // The answer goes where the other steps leave theirs.
  CUDA_CHECK(cudaMemcpy(job.best, best.data(), job.rows * sizeof(Best), cudaMemcpyHostToDevice));
}

}  // namespace cpu_loop
