#pragma once

#include "problems/ragged/job.cuh"

// A grid-stride loop: each thread steps on by the size of the grid, so a grid of any size covers
// all rows. That lets us choose the occupancy: how many threads each multiprocessor (SM) holds.
namespace grid_stride {

constexpr int block_size = 128;

template <class Score>
__global__ void grid_stride_kernel(
    const float* values, const int* offsets, int rows, Score score, Best* best) {
  const int stride = gridDim.x * blockDim.x;
  for (int row = blockIdx.x * blockDim.x + threadIdx.x; row < rows; row += stride) {
    const float* row_values = values + offsets[row];
    const int length = offsets[row + 1] - offsets[row];
    Best mine = {-INFINITY, -1};
    for (int i = 0; i < length; ++i) {
      mine = arg_max(mine, {score(row_values[i]), i});
    }
    best[row] = mine;
  }
}

// An H100's multiprocessor has 128 cores, and holds up to 2,048 threads.
template <int ThreadsPerSm, class Score>
void launch(const RaggedJob& job, Score score) {
  int sms = 0;
  CUDA_CHECK(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0));
  const int blocks = sms * ThreadsPerSm / block_size;
  grid_stride_kernel<<<blocks, block_size>>>(job.values, job.offsets, job.rows, score, job.best);
}

}  // namespace grid_stride
