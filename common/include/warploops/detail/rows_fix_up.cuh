#pragma once

#include "dependent_launch.cuh"
#include "rows_partition.cuh"
#include "rows_warp.cuh"

namespace warploops::detail::rows {

/// The warps of a block of `fix_up`. All but the first only help with very long rows.
constexpr int fix_up_warps = 4;
constexpr int fix_up_threads = fix_up_warps * warp_size;

/// Reduces `count` partial results in order. Each thread takes an equal run of them.
template <class Reduction, class Partial>
__device__ Partial block_reduce(const Reduction& reduction, const Partial* partials, int count) {
  constexpr int batch = 4;
  const int share = (count - 1) / fix_up_threads + 1;
  const int begin = (threadIdx.y * warp_size + threadIdx.x) * share;
  const int end = min(count, begin + share);
  Partial mine = reduction.identity();
  for (int first = begin; first < end; first += batch) {
    // Load first and test afterwards, so that a whole batch is on its way together.
    Partial loaded[batch];
#pragma unroll
    for (int i = 0; i < batch; ++i) loaded[i] = partials[min(first + i, end - 1)];
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      if (first + i < end) mine = reduction.combine(mine, loaded[i]);
    }
  }
  mine = segmented_scan(reduction, mine, 0);

  // Raw bytes, because a shared variable may not have a constructor, and a caller's type may.
  alignas(Partial) __shared__ unsigned char bytes[fix_up_warps * sizeof(Partial)];
  Partial* warp_totals = reinterpret_cast<Partial*>(bytes);
  if (threadIdx.x == warp_size - 1) warp_totals[threadIdx.y] = mine;
  __syncthreads();
  Partial total = warp_totals[0];
  for (int warp = 1; warp < fix_up_warps; ++warp)
    total = reduction.combine(total, warp_totals[warp]);
  return total;
}

/// Finishes the rows that cross chunks. Such a row is the carry-outs of one or more chunks, and
/// then the open row of the next. Each lane takes one chunk's open row and the carry-out before it.
template <class Reduction, class Offset, class Partial, class Result>
__global__ void __launch_bounds__(fix_up_threads, 1)
    fix_up(Reduction reduction, Partitioning partitioning, Result* results,
           CarryOuts<Offset, Partial> carry_outs) {
  const int lane = threadIdx.x;
  const int first_chunk = 1 + blockIdx.x * warp_size;
  const int chunk = min(first_chunk + lane, partitioning.chunk_count - 1);

  // A cache line that is only partly written must be completed from memory before it can be read.
  // Get that done while segmented_reduce still runs.
  prefetch(carry_outs.open_rows + chunk);
  prefetch(carry_outs.partials + chunk);
  wait_for_previous_kernel();

  const OpenRow<Offset, Partial> open_row = carry_outs.open_rows[chunk];
  Partial before = carry_outs.partials[chunk - 1];
  const bool ends_here =
      chunk == first_chunk + lane &&
      static_cast<std::int64_t>(open_row.row.end) <= partitioning.start_of(chunk + 1);
  const unsigned row_ends = __ballot_sync(full_mask, ends_here);

  // Gather each row's carry-outs. The lane after one where a row ends starts on another row.
  before = segmented_scan(reduction, before, row_ends << 1 | 1U);

  // The first row may reach back beyond the carry-outs that this warp holds.
  const int first_end = __ffs(row_ends) - 1;
  const int from = partitioning.chunk_of(shuffle(open_row.row.begin, first_end));
  if (row_ends != 0 && from < first_chunk - 1) {
    const Partial earlier =
        block_reduce(reduction, carry_outs.partials + from, first_chunk - 1 - from);
    if (lane == first_end) before = reduction.combine(earlier, before);
  }

  if (ends_here && threadIdx.y == 0) {
    const Partial whole = reduction.combine(before, open_row.partial);
    results[open_row.row.number] = reduction.result(whole, open_row.row.begin, open_row.row.end);
  }
}

}  // namespace warploops::detail::rows
