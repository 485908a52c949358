#pragma once

#include <algorithm>
#include <utility>

#include "gpu/scratch.cuh"
#include "problems/alignment/job.cuh"

// A wavefront, with a launch per anti-diagonal. The cells with one sum of row and column need only
// the two anti-diagonals before theirs, so three are stored, each by row.
namespace launch_per_diagonal {

constexpr int block_size = 256;

__global__ void launch_per_diagonal_kernel(
    const char* a, int rows, const char* b, int columns, int wave, int first_row,
    const int* two_back, const int* one_back, int* current, int* best_in_row, int* best) {
  const int row = first_row + blockIdx.x * blockDim.x + threadIdx.x;
  const int column = wave - row;  // The wave is the number of the anti-diagonal.
  if (row >= rows || column < 0) return;

  const int score = cell(two_back[row - 1], one_back[row - 1], one_back[row], a[row] == b[column]);
  current[row] = score;
  // Each row keeps its own maximum, so there is an atomic per row and not per cell.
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
  int* two_back = zeros(job.rows + 1) + 1;
  int* one_back = zeros(job.rows + 1) + 1;
  int* current = zeros(job.rows + 1) + 1;
  int* best_in_row = zeros(job.rows);
  for (int wave = 0; wave < job.rows + job.columns - 1; ++wave) {
    const int first_row = std::max(0, wave - job.columns + 1);
    const int blocks = blocks_for(std::min(wave + 1, job.rows) - first_row, block_size);
    launch_per_diagonal_kernel<<<blocks, block_size>>>(
        job.a, job.rows, job.b, job.columns, wave, first_row, two_back, one_back, current,
        best_in_row, job.best);
    std::swap(two_back, one_back);
    std::swap(one_back, current);
  }
}

}  // namespace launch_per_diagonal
