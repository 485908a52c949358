#pragma once

#include "gpu/scratch.cuh"
#include "problems/ragged/host_job.cuh"

// Two copies, however many rows there are: unlike a pointer, an offset means the same on the host
// and on the device.
namespace values_and_offsets {

constexpr int block_size = 256;

template <class Score>
__global__ void values_and_offsets_kernel(
    const float* values, const int* offsets, int rows, Score score, Best* best) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;

  const float* row_values = values + offsets[row];
  const int length = offsets[row + 1] - offsets[row];
  Best mine = {-INFINITY, -1};
  for (int i = 0; i < length; ++i) {
    mine = arg_max(mine, {score(row_values[i]), i});
  }
  best[row] = mine;
}

template <class Score>
void launch(const HostJob& job, Score score) {
  const int value_count = job.host_offsets[job.rows];
  float* values = scratch<float>(value_count);
  int* offsets = scratch<int>(job.rows + 1);
  CUDA_CHECK(cudaMemcpyAsync(
      values, job.host_values, value_count * sizeof(float), cudaMemcpyHostToDevice));
  CUDA_CHECK(cudaMemcpyAsync(
      offsets, job.host_offsets, (job.rows + 1) * sizeof(int), cudaMemcpyHostToDevice));

  const int blocks = blocks_for(job.rows, block_size);
  values_and_offsets_kernel<<<blocks, block_size>>>(values, offsets, job.rows, score, job.best);
}

}  // namespace values_and_offsets
