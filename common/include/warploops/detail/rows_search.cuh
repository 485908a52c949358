#pragma once

#include <cstdint>

#include "rows_partition.cuh"
#include "rows_warp.cuh"

namespace warploops::detail::rows {

/// The row that holds the value with this index: an `upper_bound` in the offsets, less one. The
/// whole warp searches: each round tests 32 offsets at once, so 32 million rows take five trips to
/// memory instead of 25.
///
/// `wanted_next`, unless null, is prefetched after the first round, which it would otherwise delay.
template <class Value, class Offset>
__device__ Row<Offset> load_balancing_search(const Input<Value, Offset>& input, Offset index,
                                             const Value* wanted_next) {
  // The row is one of those from `first` to before `last`, whose values run from `low` to `high`.
  Offset first = 0;
  Offset last = input.row_count;
  Offset low = 0;
  Offset high = input.value_count;
  bool guessed = false;
  while (last - first > 1) {
    const Offset count = last - first;
    Offset from = first;
    Offset step = (count - 1) / warp_size + 1;

    // If the lengths have no trend, the row is about the square root of `count` away from where
    // their mean puts it. When that is close enough, spend one round on looking only there.
    constexpr int span = warp_size * warp_size;
    if (!guessed && count > span && count <= 300 * span) {
      const int guess = __fdividef(index - low, high - low) * count;
      from += min(max(guess - span / 2, 0), static_cast<int>(count) - span);
      step = warp_size;
      guessed = true;
    }

    const Offset probe =
        __ldg(input.offsets + from + minimum<Offset>(threadIdx.x * step, last - from));
    const int started = __popc(__ballot_sync(full_mask, probe <= index));
    if (wanted_next != nullptr) prefetch(wanted_next);
    wanted_next = nullptr;
    if (started > 0) {
      first = from + (started - 1) * step;
      low = shuffle(probe, started - 1);
    }
    if (started < warp_size) {
      last = from + minimum<Offset>(started * step, last - from);
      high = shuffle(probe, started);
    }
  }
  return {first, low, high};
}

/// In a small input all warps search at the same time, while memory stands idle. So each prefetches
/// an equal share of the offsets, for whoever needs them. Returns the values that this lane should
/// prefetch next, or null.
template <int tile_size, class Value, class Offset>
__device__ const Value* prefetch_offsets(const Input<Value, Offset>& input,
                                         const Partitioning& partitioning, int tile_begin) {
  const std::int64_t first_line = tile_begin * partitioning.rows_per_value / warp_size;
  const std::int64_t end_line = (tile_begin + tile_size) * partitioning.rows_per_value / warp_size;
  const std::int64_t row = (first_line + threadIdx.x) * warp_size;
  if (row < minimum<std::int64_t>(end_line * warp_size, input.row_count))
    prefetch(input.offsets + row);

  const Offset index = tile_begin + threadIdx.x * (tile_size / warp_size);
  return index < input.value_count ? input.values + index : nullptr;
}

/// One warp's share of the work: from its cut to the next.
template <class Offset>
struct Partition {
  bool starts_chunk;  ///< Else it starts at a row cut.
  int chunk;
  std::int64_t origin;   ///< Where its first tile starts. Misalignment can make it negative.
  int first_value;       ///< Counted from the origin.
  int chunk_end;         ///< Counted from the origin.
  Row<Offset> open_row;  ///< The row at the start of the chunk, if the partition starts there.
  Offset first_row;
  int row_limit;  ///< The number of rows from `first_row` to the next row cut.
};

/// This block's partition. Row cuts take the first blocks, and chunks the rest. Either kind knows
/// one of its two coordinates from the block's number, and looks up the other.
template <int tile_size, class Value, class Offset>
__device__ Partition<Offset> find_partition(const Input<Value, Offset>& input,
                                            const Partitioning& partitioning) {
  Partition<Offset> partition{};
  const int block = blockIdx.x;
  partition.starts_chunk = block >= partitioning.row_cut_count;
  if (partition.starts_chunk) {
    partition.origin = partitioning.start_of(block - partitioning.row_cut_count + 1);
    const bool one_tile_each = 1 << partitioning.log_chunk == tile_size;
    const Value* mine = one_tile_each
                            ? prefetch_offsets<tile_size>(input, partitioning, partition.origin)
                            : nullptr;
    partition.open_row = load_balancing_search<Value, Offset>(input, partition.origin, mine);
    partition.first_row = partition.open_row.number;
  } else {
    partition.first_row = static_cast<Offset>(block) << partitioning.log_rows;
    const std::int64_t first_value = block == 0 ? 0 : __ldg(input.offsets + partition.first_row);
    // Start in the tile of the value before, because empty rows here belong to that tile.
    partition.origin = (first_value + partitioning.misalignment - 1) / tile_size * tile_size -
                       partitioning.misalignment;
    partition.first_value = first_value - partition.origin;
  }
  partition.chunk = partitioning.chunk_of(partition.origin);
  partition.chunk_end =
      minimum<std::int64_t>(partitioning.start_of(partition.chunk + 1), input.value_count) -
      partition.origin;
  const Offset between_cuts = Offset{1} << partitioning.log_rows;
  partition.row_limit = minimum<Offset>(between_cuts - (partition.first_row & (between_cuts - 1)),
                                        input.row_count - partition.first_row);
  return partition;
}

}  // namespace warploops::detail::rows
