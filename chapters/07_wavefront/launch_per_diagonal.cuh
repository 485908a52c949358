#pragma once

#include <algorithm>
#include <utility>

#include "gpu/scratch.cuh"
#include "problems/alignment/job.cuh"

// A wavefront, with a launch per anti-diagonal. The cells with one sum of row and column need only
// the two anti-diagonals before theirs, so three are stored, each by row.
namespace launch_per_diagonal {

constexpr int block_size = 256;

__global__ void launch_per_diagonal_kernel(const char* a, int rows, const char* b, int columns,
                                           int sum, int first_row, const int* before,
                                           const int* previous, int* current, int* best_in_row,
                                           int* best) {
  const int row = first_row + blockIdx.x * blockDim.x + threadIdx.x;
  const int column = sum - row;
  if (row >= rows || column < 0) return;

  const int score = cell(before[row - 1], previous[row - 1], previous[row], a[row] == b[column]);
  current[row] = score;
  best_in_row[row] = max(best_in_row[row], score);
  if (column == columns - 1) atomicMax(best, best_in_row[row]);
}

int* zeros(size_t count) {
  int* array = scratch<int>(count);
  CUDA_CHECK(cudaMemsetAsync(array, 0, count * sizeof(int)));
  return array;
}

void launch(const AlignJob& job) {
  CUDA_CHECK(cudaMemsetAsync(job.best, 0, sizeof(int)));
  if (job.rows == 0 || job.columns == 0) return;

  // Row -1 is the table's border, and stays 0.
  int* before = zeros(job.rows + 1) + 1;
  int* previous = zeros(job.rows + 1) + 1;
  int* current = zeros(job.rows + 1) + 1;
  int* best_in_row = zeros(job.rows);
  for (int sum = 0; sum < job.rows + job.columns - 1; ++sum) {
    const int first_row = std::max(0, sum - job.columns + 1);
    const int blocks = blocks_for(std::min(sum + 1, job.rows) - first_row, block_size);
    launch_per_diagonal_kernel<<<blocks, block_size>>>(job.a, job.rows, job.b, job.columns, sum,
                                                       first_row, before, previous, current,
                                                       best_in_row, job.best);
    std::swap(before, previous);
    std::swap(previous, current);
  }
}

}  // namespace launch_per_diagonal
