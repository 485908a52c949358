#pragma once

#include <cub/device/device_radix_sort.cuh>

#include "gpu/scratch.cuh"
#include "problems/ragged/job.cuh"

// A thread per row, after a sort of the rows by length. The lanes of a warp get rows of one length,
// so none of them idles.
namespace sort_on_device {

constexpr int block_size = 256;

// A key of one byte keeps the sort to one pass; rows of 255 values or more share a key. The longest
// come first, so that they do not start last and keep the card waiting.
__global__ void list_rows(const int* offsets, int rows, unsigned char* keys, int* numbers) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  keys[row] = 255 - min(offsets[row + 1] - offsets[row], 255);
  numbers[row] = row;
}

// The numbers of the rows, longest row first. The values stay where they are.
const int* sort_rows(const int* offsets, int rows) {
  auto* keys = scratch<unsigned char>(rows);
  auto* sorted_keys = scratch<unsigned char>(rows);
  int* numbers = scratch<int>(rows);
  int* order = scratch<int>(rows);
  list_rows<<<blocks_for(rows, block_size), block_size>>>(offsets, rows, keys, numbers);

  // CUB is called twice: with no memory it only says how much it needs.
  using Sort = cub::DeviceRadixSort;
  size_t bytes = 0;
  CUDA_CHECK(Sort::SortPairs(nullptr, bytes, keys, sorted_keys, numbers, order, rows));
  CUDA_CHECK(Sort::SortPairs(scratch<char>(bytes), bytes, keys, sorted_keys, numbers, order, rows));
  return order;
}

template <class Score>
__global__ void sort_on_device_kernel(
    const float* values, const int* offsets, int rows, const int* order, Score score, Best* best) {
  const int place = blockIdx.x * blockDim.x + threadIdx.x;
  if (place >= rows) return;
  const int row = order[place];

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
  const int* order = sort_rows(job.offsets, job.rows);
  const int blocks = blocks_for(job.rows, block_size);
  sort_on_device_kernel<<<blocks, block_size>>>(
      job.values, job.offsets, job.rows, order, score, job.best);
}

}  // namespace sort_on_device
