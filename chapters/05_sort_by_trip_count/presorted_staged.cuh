#pragma once

#include <cub/device/device_radix_sort.cuh>

#include "gpu/scratch.cuh"
#include "problems/ragged/job.cuh"

// A thread per sorted row, with coalesced loads. Who loads a value and who scores it are separate
// choices: the warp loads each lane's row together, and stages it in shared memory.
namespace presorted_staged {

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
__global__ void presorted_staged_kernel(
    const float* values, const int* offsets, int rows, const int* order, Score score, Best* best) {
  const int place = blockIdx.x * blockDim.x + threadIdx.x;
  const int warp = threadIdx.x / 32;
  const int lane = threadIdx.x % 32;
  // A lane without a row may not return: it has to help with the loading.
  const int row = place < rows ? order[place] : 0;
  const int begin = offsets[row];
  const int length = place < rows ? offsets[row + 1] - begin : 0;

  // The next 32 values of each lane's row. The 33rd column shifts each row by one bank, so the
  // lanes can read down a column without a bank conflict.
  __shared__ float stage[block_size / 32][32][33];

  Best mine = {-INFINITY, -1};
  for (int done = 0; __any_sync(0xffffffff, done < length); done += 32) {
    float loaded[32];  // All loads start before the first is waited for.
#pragma unroll
    for (int owner = 0; owner < 32; ++owner) {
      const int i = __shfl_sync(0xffffffff, begin + min(done, length), owner) + lane;
      loaded[owner] = i < __shfl_sync(0xffffffff, begin + length, owner) ? values[i] : 0;
    }
    __syncwarp();  // Every lane has finished with the last stage.
#pragma unroll
    for (int owner = 0; owner < 32; ++owner) stage[warp][owner][lane] = loaded[owner];
    __syncwarp();  // The new one is complete.

    for (int k = 0; k < min(32, length - done); ++k) {
      mine = arg_max(mine, {score(stage[warp][lane][k]), done + k});
    }
  }
  if (place < rows) best[row] = mine;
}

// Only the function that this returns is timed.
template <class Score>
auto prepare(const RaggedJob& job, Score score) {
  const int* order = sort_rows(job.offsets, job.rows);
  return [=] {
    const int blocks = blocks_for(job.rows, block_size);
    presorted_staged_kernel<<<blocks, block_size>>>(
        job.values, job.offsets, job.rows, order, score, job.best);
  };
}

}  // namespace presorted_staged
