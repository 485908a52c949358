#pragma once

#include <cub/block/block_scan.cuh>

#include "problems/ragged/job.cuh"

// The sort inside the block, without giving up the L1 cache for it. Shared memory and L1 are one
// piece of hardware, split anew for each kernel.
namespace sort_keeping_l1 {

constexpr int block_size = 256;

template <class Score>
__global__ void sort_keeping_l1_kernel(
    const float* values, const int* offsets, int rows, Score score, Best* best) {
  using Scan = cub::BlockScan<int, block_size>;
  __shared__ Scan::TempStorage scan_memory;
  __shared__ int bins[block_size];  // One for each key.
  __shared__ int order[block_size];
  const int own_row = blockIdx.x * blockDim.x + threadIdx.x;
  // A thread without a row may not return yet: there are barriers ahead.
  const int own_length = own_row < rows ? offsets[own_row + 1] - offsets[own_row] : 0;

  // A counting sort of the block's threads, longest loop first. Very long loops share a key.
  const int key = block_size - 1 - min(own_length, block_size - 1);
  bins[threadIdx.x] = 0;
  __syncthreads();                            // All bins are empty.
  const int rank = atomicAdd(&bins[key], 1);  // This thread's place among those with its key.
  __syncthreads();  // All are counted. A prefix sum (scan) turns the counts into starting places.
  Scan(scan_memory).ExclusiveSum(bins[threadIdx.x], bins[threadIdx.x]);
  __syncthreads();  // All starts are known.
  order[bins[key] + rank] = threadIdx.x;
  __syncthreads();  // The order is complete.

  const int row = blockIdx.x * blockDim.x + order[threadIdx.x];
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
void launch(const RaggedJob& job, Score score) {
  // Ask for about the split that a kernel without shared memory gets. If fewer blocks then fit at a
  // time, so much the better for their lines in L1.
  const int percent_shared = 7;
  CUDA_CHECK(cudaFuncSetAttribute(
      sort_keeping_l1_kernel<Score>, cudaFuncAttributePreferredSharedMemoryCarveout,
      percent_shared));
  const int blocks = blocks_for(job.rows, block_size);
  sort_keeping_l1_kernel<<<blocks, block_size>>>(
      job.values, job.offsets, job.rows, score, job.best);
}

}  // namespace sort_keeping_l1
