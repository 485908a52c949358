#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "rows_fix_up.cuh"
#include "rows_reduce.cuh"
#include "scratch.cuh"

namespace warploops::detail::rows {

/// The most values, and the most rows. With no more, the partitions fit in one grid.
constexpr std::int64_t max_count = std::int64_t{1} << 42;

/// How many times `count` must be halved to be `aim` at most, kept between `least` and `most`.
constexpr int halvings(std::int64_t count, int aim, int least, int most) {
  while (least < most && count >> least > aim) ++least;
  return least;
}

/// Cuts after every 2^log_chunk values, which must be whole tiles, and every 2^log_rows rows.
template <class MyTile, class Value>
Partitioning partition_every(int log_chunk, int log_rows, const Value* values,
                             std::int64_t value_count, std::int64_t row_count) {
  const auto address = reinterpret_cast<std::uintptr_t>(values);
  Partitioning partitioning{};
  partitioning.aligned = MyTile::fits_vectors && address % sizeof(Value) == 0;
  partitioning.misalignment = partitioning.aligned ? address % 16 / sizeof(Value) : 0;
  partitioning.log_chunk = log_chunk;
  partitioning.log_rows = log_rows;
  partitioning.chunk_count = (value_count + partitioning.misalignment - 1) / (1 << log_chunk) + 1;
  partitioning.row_cut_count = (row_count - 1) / (1 << log_rows) + 1;
  partitioning.rows_per_value = static_cast<float>(row_count) / static_cast<float>(value_count + 1);
  return partitioning;
}

/// Chooses the cuts from the sizes alone, so that no result depends on the card.
template <class MyTile, class Value>
Partitioning plan_partitions(const Value* values, std::int64_t value_count,
                             std::int64_t row_count) {
  // Each chunk costs a search, so chunks should be long. But a large card holds some 2,000 warps,
  // and stands half idle while the last ones finish: a larger input can afford longer ones.
  constexpr int log_tile = halvings(MyTile::size, 1, 0, 30);
  const std::int64_t tiles = value_count / MyTile::size;
  const int log_chunk = log_tile + (tiles > 2048) + (tiles > 8192) + (tiles > 100'000);

  // Each row cut costs a tile that is reduced twice, so they should be rare. But a partition of
  // nothing but empty rows must stay a small share of the work, in which a row weighs three values.
  const int log_rows = halvings(value_count + 3 * row_count, 10'000, 12, 16);
  return partition_every<MyTile>(log_chunk, log_rows, values, value_count, row_count);
}

/// For an input without values, from which `segmented_reduce` could not fill a tile.
template <class Reduction, class Offset, class Result>
__global__ void all_empty(Reduction reduction, Partitioning partitioning, Offset row_count,
                          Result* results) {
  const std::int64_t first = std::int64_t{blockIdx.x} << partitioning.log_rows;
  const std::int64_t end = minimum<std::int64_t>(first + (1 << partitioning.log_rows), row_count);
  for (std::int64_t row = first + threadIdx.x; row < end; row += blockDim.x) {
    results[row] = reduction.result(reduction.identity(), 0, 0);
  }
}

/// The second launch overlaps the first kernel, and is left out if no row can cross a chunk.
template <class Reduction, class Value, class Offset, class Partial, class Result>
cudaError_t launch_kernels(Reduction reduction, Input<Value, Offset> input,
                           Partitioning partitioning, Result* results,
                           CarryOuts<Offset, Partial> carry_outs, cudaStream_t stream) {
  const auto reduce = segmented_reduce<Reduction, Value, Offset, Partial, Result>;
  const auto fix_up_rows = fix_up<Reduction, Offset, Partial, Result>;

  const cudaLaunchConfig_t config{
      dim3(partitioning.partition_count()), dim3(warp_size), 0, stream, nullptr, 0};
  const cudaError_t status =
      cudaLaunchKernelEx(&config, reduce, reduction, input, partitioning, results, carry_outs);
  if (status != cudaSuccess || partitioning.chunk_count == 1) return status;
  return launch_dependent(fix_up_rows, (partitioning.chunk_count - 2) / warp_size + 1,
                          dim3(warp_size, fix_up_warps), stream, reduction, partitioning, results,
                          carry_outs);
}

/// What `reduce_rows` and `arg_max_rows` share: everything but the `Reduction`, which has
///
///     Partial                       the type of some consecutive values of a row, reduced
///     identity()                    the partial result of no values
///     partial(value, at)            the partial result of one value
///     wants_position                whether `at` is the value's position in its row; if not, it is
///                                   the low 32 bits of its index in the array, which costs less
///     combine(left, right)          associative
///     result(partial, begin, end)   what to store for a whole row, given its two offsets
template <class Reduction, class Value, class Offset, class Result>
cudaError_t reduce(void* scratch, std::size_t& scratch_bytes, const Value* values,
                   std::int64_t value_count, const Offset* offsets, std::int64_t row_count,
                   Result* results, Reduction reduction, cudaStream_t stream) {
  using Partial = typename Reduction::Partial;
  static_assert(std::is_integral_v<Offset> && sizeof(Offset) >= 4, "offsets have 32 or 64 bits");
  static_assert(std::is_trivially_copyable_v<Value> && std::is_trivially_copyable_v<Partial>);
  static_assert(std::is_default_constructible_v<Value> && std::is_default_constructible_v<Partial>);

  constexpr std::int64_t most =
      sizeof(Offset) == 4 ? std::numeric_limits<Offset>::max() : max_count;
  if (value_count < 0 || value_count > most || row_count < 0 || row_count > most) {
    return cudaErrorInvalidValue;
  }
  if (row_count == 0 && value_count > 0) return cudaErrorInvalidValue;

  // A size query need not pass the arrays, and misaligned values can make one more chunk.
  const Partitioning partitioning =
      plan_partitions<Tile<Value, Partial>>(values, value_count, row_count);
  const std::size_t most_chunks = (value_count >> partitioning.log_chunk) + 2;
  Scratch arrays(scratch);
  CarryOuts<Offset, Partial> carry_outs{};
  carry_outs.open_rows = arrays.take<OpenRow<Offset, Partial>>(most_chunks);
  carry_outs.partials = arrays.take<Partial>(most_chunks);
  if (const auto status = arrays.early_exit(scratch_bytes)) return *status;

  if (row_count == 0) return cudaSuccess;
  if (offsets == nullptr || results == nullptr || (values == nullptr && value_count > 0)) {
    return cudaErrorInvalidValue;
  }
  const Input<Value, Offset> input{values, offsets, static_cast<Offset>(value_count),
                                   static_cast<Offset>(row_count)};
  if (value_count == 0) {
    const cudaLaunchConfig_t config{
        dim3(partitioning.row_cut_count), dim3(256), 0, stream, nullptr, 0};
    return cudaLaunchKernelEx(&config, all_empty<Reduction, Offset, Result>, reduction,
                              partitioning, input.row_count, results);
  }
  return launch_kernels(reduction, input, partitioning, results, carry_outs, stream);
}

}  // namespace warploops::detail::rows
