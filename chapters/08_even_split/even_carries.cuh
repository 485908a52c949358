#pragma once

#include <cub/block/block_scan.cuh>

#include "gpu/scratch.cuh"
#include "problems/ragged/job.cuh"

// Load balancing by merge path (Merrill and Garland). The work is one list of items: each row's
// values, then the end of that row. An even split of that list shares out the empty rows too.
namespace even_carries {

constexpr int block_size = 256;
constexpr int items_per_thread = 7;  // Odd, so that the threads of a warp start in different banks.
constexpr int tile_items = block_size * items_per_thread;

// A binary search: how many of the rows end before item number `item`.
__device__ int merge_path(const int* offsets, int rows, long long item) {
  int low = 0;
  for (int high = rows; low < high;) {
    const int middle = low + (high - low) / 2;
    if (offsets[middle + 1] < item - middle) low = middle + 1;
    else high = middle;
  }
  return low;
}

__global__ void find_tiles(const int* offsets, int rows, int tiles, int* first_rows) {
  const long long tile = blockIdx.x * blockDim.x + threadIdx.x;
  if (tile <= tiles) first_rows[tile] = merge_path(offsets, rows, tile * tile_items);
}

struct Carry {  // The winner so far of a row whose end somebody else will meet.
  int row;
  Best best;
};

template <class Score>
__global__ void even_carries_kernel(
    const float* values, const int* offsets, int value_count, const int* first_rows, Score score,
    Best* best, Best* carries) {
  __shared__ float scores[tile_items];
  __shared__ int starts[tile_items + 1];
  __shared__ Best winners[tile_items];

  // The tile's items are `ends` ends of rows and `count` values. All are loaded coalesced.
  const int first_row = first_rows[blockIdx.x], ends = first_rows[blockIdx.x + 1] - first_row;
  const int first = size_t(blockIdx.x) * tile_items - first_row;  // The index of its first value.
  const int count = min(tile_items - ends, value_count - first);
  float loaded[items_per_thread];  // All loads start before the first is waited for.
  for (int i = 0, k = threadIdx.x; i < items_per_thread; ++i, k += block_size) {
    loaded[i] = k < count ? values[first + k] : 0;
  }
  for (int k = threadIdx.x; k <= ends; k += block_size) starts[k] = offsets[first_row + k] - first;
  for (int i = 0, k = threadIdx.x; i < items_per_thread; ++i, k += block_size) {
    if (k < count) scores[k] = score(loaded[i]);
  }
  __syncthreads();  // A thread walks items that others loaded.

  // Each thread walks its items. From here on, rows and values count from the start of the tile.
  const int begin = threadIdx.x * items_per_thread, entered_row = merge_path(starts, ends, begin);
  Carry open = {entered_row, {-INFINITY, -1}}, carry_in, carry_out;
  for (int item = begin; item < begin + items_per_thread; ++item) {
    const int k = item - open.row;
    if (open.row < ends && k == starts[open.row + 1]) {
      winners[open.row] = open.best;
      open = {open.row + 1, {-INFINITY, -1}};
    } else if (k < count) {
      open.best = arg_max(open.best, {scores[k], k - starts[open.row]});
    }
  }

  // A segmented scan hands each carry on to the thread that ends its row.
  const auto join = [](Carry left, Carry right) {
    return left.row == right.row ? Carry{right.row, arg_max(left.best, right.best)} : right;
  };
  using Scan = cub::BlockScan<Carry, block_size, cub::BLOCK_SCAN_WARP_SCANS>;
  Scan().ExclusiveScan(open, carry_in, Carry{0, {-INFINITY, -1}}, join, carry_out);
  if (open.row > entered_row) winners[entered_row] = arg_max(carry_in.best, winners[entered_row]);
  __syncthreads();  // All the winners are final, so the stores can be coalesced too.
  for (int k = threadIdx.x; k < ends; k += block_size) best[first_row + k] = winners[k];
  if (threadIdx.x == 0) carries[blockIdx.x] = carry_out.best;
}

// A warp per tile. The first row that ends in a tile gets the carry-outs of the tiles before.
__global__ void fix_up(
    const int* offsets, const int* first_rows, int tiles, const Best* carries, Best* best) {
  const int tile = blockIdx.x * (blockDim.x / 32) + threadIdx.x / 32, lane = threadIdx.x % 32;
  if (tile >= tiles || first_rows[tile] == first_rows[tile + 1]) return;
  const int row = first_rows[tile], first_tile = (size_t(offsets[row]) + row) / tile_items;
  Best mine = lane == 0 ? best[row] : Best{-INFINITY, -1};
#pragma unroll 8
  for (int k = first_tile + lane; k < tile; k += 32) mine = arg_max(mine, carries[k]);
  for (int distance = 16; distance > 0; distance /= 2) {
    const float score = __shfl_xor_sync(0xffffffff, mine.score, distance);
    mine = arg_max(mine, {score, __shfl_xor_sync(0xffffffff, mine.position, distance)});
  }
  if (lane == 0) best[row] = mine;
}

template <class Score>
void launch(const RaggedJob& job, Score score) {
  const int tiles = blocks_for(size_t(job.rows) + job.value_count, tile_items);
  int* first_rows = scratch<int>(tiles + 1);
  Best* carries = scratch<Best>(tiles);
  find_tiles<<<blocks_for(tiles + 1, 256), 256>>>(job.offsets, job.rows, tiles, first_rows);
  even_carries_kernel<<<tiles, block_size>>>(
      job.values, job.offsets, job.value_count, first_rows, score, job.best, carries);
  fix_up<<<blocks_for(tiles, 8), 8 * 32>>>(job.offsets, first_rows, tiles, carries, job.best);
}

}  // namespace even_carries
