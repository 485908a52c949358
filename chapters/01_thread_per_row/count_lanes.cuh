#pragma once

#include <algorithm>
#include <vector>

#include "problems/ragged/job.cuh"

// A thread per row again, but it also counts how often a warp goes round the loop.
namespace count_lanes {

constexpr int block_size = 256;

__device__ unsigned warp_trips;

template <class Score>
__global__ void count_lanes_kernel(
    const float* values, const int* offsets, int rows, Score score, Best* best) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;

  const float* row_values = values + offsets[row];
  const int length = offsets[row + 1] - offsets[row];
  Best mine = {-INFINITY, -1};
  const unsigned lanes_below = (1U << threadIdx.x % 32) - 1;
  unsigned trips = 0;
  for (int i = 0; i < length; ++i) {
    // __activemask() names the lanes that are here with this one. The lowest counts for them all.
    if ((__activemask() & lanes_below) == 0) ++trips;
    mine = arg_max(mine, {score(row_values[i]), i});
  }
  if (trips > 0) atomicAdd(&warp_trips, trips);
  best[row] = mine;
}

template <class Score>
void launch(const RaggedJob& job, Score score) {
  void* counter = nullptr;
  CUDA_CHECK(cudaGetSymbolAddress(&counter, warp_trips));
  CUDA_CHECK(cudaMemsetAsync(counter, 0, sizeof(unsigned)));
  const int blocks = blocks_for(job.rows, block_size);
  count_lanes_kernel<<<blocks, block_size>>>(job.values, job.offsets, job.rows, score, job.best);
}

// The lanes at work in an average trip, as the kernel counted them.
double lanes_measured(const RaggedJob& job) {
  unsigned trips = 0;
  CUDA_CHECK(cudaMemcpyFromSymbol(&trips, warp_trips, sizeof(trips)));
  return job.value_count / std::max(1.0, 1.0 * trips);
}

// The same from the lengths alone: a warp makes as many trips as its longest row has values.
double lanes_predicted(const RaggedJob& job) {
  std::vector<int> offsets(job.rows + 1);
  CUDA_CHECK(cudaMemcpy(
      offsets.data(), job.offsets, offsets.size() * sizeof(int), cudaMemcpyDeviceToHost));
  double trips = 0;
  for (int first = 0; first < job.rows; first += 32) {
    int longest = 0;
    for (int row = first; row < std::min(first + 32, job.rows); ++row) {
      longest = std::max(longest, offsets[row + 1] - offsets[row]);
    }
    trips += longest;
  }
  return job.value_count / std::max(1.0, trips);
}

}  // namespace count_lanes
