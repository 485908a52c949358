#pragma once

#include <cstdint>

#include "dependent_launch.cuh"
#include "rows_lane.cuh"
#include "rows_search.cuh"
#include "rows_tile.cuh"
#include "rows_window.cuh"

namespace warploops::detail::rows {

/// Warps per multiprocessor. More would take shared memory from the L1 cache and gain nothing.
constexpr int resident_warps = 16;

/// The index in its tile of a row's last value. The indices' low 32 bits are enough to tell.
__device__ inline unsigned tail_index(unsigned row_end, unsigned tile_begin) {
  return row_end - (tile_begin + 1);
}

/// Reduces every row that lies inside one chunk, and leaves the rest in `carry_outs`.
/// A warp works through its partition tile by tile. Rows are counted from the partition's first.
template <class Reduction, class Value, class Offset, class Partial, class Result>
__global__ void __launch_bounds__(warp_size, resident_warps)
    segmented_reduce(Reduction reduction, Input<Value, Offset> input, Partitioning partitioning,
                     Result* results, CarryOuts<Offset, Partial> carry_outs) {
  using MyTile = Tile<Value, Partial>;
  __shared__ MyTile tile;
  let_next_kernel_start();
  const int lane = threadIdx.x;
  const Partition<Offset> partition = find_partition<MyTile::size>(input, partitioning);
  const Offset* offsets = opaque(input.offsets + partition.first_row);
  const int limit = partition.row_limit;

  int row = 0;  // The first that has not ended yet.
  int expected_rows = fminf(partitioning.rows_per_value, 1) * MyTile::size * 2.5F;
  Partial carry = reduction.identity();
  for (int done = 0;; done += MyTile::size) {
    const std::int64_t tile_begin = partition.origin + done;
    const int length = min(partition.chunk_end - done, MyTile::size);
    const Offset tile_end = tile_begin + length;

    // 1. Ask for the values, and for the offsets of a few more rows than are likely to end here.
    const int skipped = tile_begin < 0 ? partitioning.misalignment : 0;
    typename MyTile::Striped striped;
    if (partitioning.aligned && length - skipped == MyTile::size) {
      striped = MyTile::load_full(input.values + tile_begin, partitioning.rows_per_value < 0.1F);
    } else {
      striped =
          MyTile::load_partial(input.values + (tile_begin + skipped), skipped, length - skipped);
    }
    Window<Offset> window(offsets, limit, row, expected_rows);

    // 2. Transpose from striped to blocked: each lane gets a run of consecutive values.
    tile.clear_flags();
    tile.store_blocked(striped);
    __syncwarp();

    // 3. Set a tail flag on each value that is the last of a row.
    const int next_row = window.find_ends(
        tile_end, [&](Offset end) { tile.set_tail_flag(tail_index(end, tile_begin)); });
    // What precedes the partition in its first tile passes for a row whose result nobody collects.
    if (lane == 0 && done == 0 && partition.first_value > 0) {
      tile.set_tail_flag(partition.first_value - 1);
    }
    __syncwarp();

    // 4. Each lane reduces its run. Then a segmented scan completes the rows that cross lanes.
    const unsigned tail_flags = tile.my_tail_flags();
    Partial open = reduction.identity();
    if constexpr (Reduction::wants_position) {
      const int last = minimum<Offset>(__ldg(offsets + limit), tile_end) - tile_begin;
      open = reduce_lane_by_position(reduction, tile, tail_flags, tile_begin, __ldg(offsets + row),
                                     partition.first_value - done, last);
    } else {
      const unsigned first = tile_begin + lane * MyTile::per_lane;
      open = reduce_lane(reduction, tile, tail_flags,
                         [&](int k, Value value) { return reduction.partial(value, first + k); });
    }
    carry = propagate_carries(reduction, tile, tail_flags, open, carry);
    __syncwarp();

    // 5. Each row that ended here takes its result from the slot of its last value.
    const auto partial_at = [&](Offset end, bool has_values) {
      return has_values ? tile.slot(tail_index(end, tile_begin)) : reduction.identity();
    };
    window.write(next_row, results + partition.first_row,
                 [&](Offset begin, Offset end, bool has_values) {
                   return reduction.result(partial_at(end, has_values), begin, end);
                 });
    // A chunk's first row may have values in earlier chunks, so fix_up will correct its result.
    if (lane == 0 && row == 0 && partition.starts_chunk) {
      carry_outs.open_rows[partition.chunk] = {partition.open_row,
                                               partial_at(partition.open_row.end, next_row > 0)};
    }

    // Expecting too few rows costs a trip to memory, and too many only a few instructions.
    expected_rows = max((next_row - row) * 9 / 8 + 8, expected_rows * 3 / 4);
    row = next_row;
    if (row == limit || done + length == partition.chunk_end) break;
    __syncwarp();
  }

  // A partition that stops at a row cut has no carry-out: the next goes on in the same chunk.
  if (lane == 0 && row < limit) carry_outs.partials[partition.chunk] = carry;
}

}  // namespace warploops::detail::rows
