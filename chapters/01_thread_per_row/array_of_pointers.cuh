#pragma once

#include <vector>

#include "gpu/scratch.cuh"
#include "problems/ragged/host_job.cuh"

// A vector of vectors, carried over as it is: each row has an array of its own on the device, and
// so a copy of its own.
namespace array_of_pointers {

constexpr int block_size = 256;

struct Row {
  float* values;
  int length;
};

template <class Score>
__global__ void array_of_pointers_kernel(const Row* table, int rows, Score score, Best* best) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;

  const float* row_values = table[row].values;
  const int length = table[row].length;
  Best mine = {-INFINITY, -1};
  for (int i = 0; i < length; ++i) {
    mine = arg_max(mine, {score(row_values[i]), i});
  }
  best[row] = mine;
}

template <class Score>
void launch(const HostJob& job, Score score) {
  std::vector<Row> host_table(job.rows);
  for (int row = 0; row < job.rows; ++row) {
    const int length = job.host_offsets[row + 1] - job.host_offsets[row];
    host_table[row] = {scratch<float>(length), length};
    CUDA_CHECK(cudaMemcpyAsync(
        host_table[row].values, job.host_values + job.host_offsets[row], length * sizeof(float),
        cudaMemcpyHostToDevice));
  }
  Row* table = scratch<Row>(job.rows);
  CUDA_CHECK(
      cudaMemcpyAsync(table, host_table.data(), job.rows * sizeof(Row), cudaMemcpyHostToDevice));

  const int blocks = blocks_for(job.rows, block_size);
  array_of_pointers_kernel<<<blocks, block_size>>>(table, job.rows, score, job.best);
}

}  // namespace array_of_pointers
