#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include <warploops/detail/dependent_launch.cuh>
#include <warploops/detail/scratch.cuh>
#include <warploops/detail/solve_kernels.cuh>

namespace warploops {

/// Solves L x = b for a dense lower-triangular L, as accurately as forward substitution does.
///
/// The work is queued on `stream`; the call neither allocates nor waits. The same input gives the
/// same bits. A zero on the diagonal, a NaN or an infinity may spoil x from its row on, and leaves
/// the rows before it right.
///
/// \param scratch        Device memory with any contents, or null to ask for its size.
/// \param scratch_bytes  The size of `scratch`. Set by a call with a null `scratch`.
/// \param matrix         L, column-major: entry (i, j) is `matrix[j * column_stride + i]`. Nothing
///                       above the diagonal is read.
/// \param n              The number of rows and columns.
/// \param column_stride  At least `n`.
/// \param b              `n` values.
/// \param x              Room for `n` values. It may be `b`, but may not overlap it otherwise.
/// \param stream         The stream to run on.
/// \return `cudaErrorInvalidValue` for a negative `n`, a stride below `n`, a null array, too
///         little scratch, or a matrix of 2^63 bytes and up. Otherwise the status of the launch.
inline cudaError_t solve_lower(void* scratch, std::size_t& scratch_bytes, const float* matrix,
                               std::int64_t n, std::int64_t column_stride, const float* b, float* x,
                               cudaStream_t stream = nullptr) {
  using namespace detail::solve;

  // This also keeps n below 1.52e9, so that rows and tickets fit in an int.
  constexpr std::int64_t max_entries = INT64_MAX / sizeof(float);
  if (n < 0 || column_stride < n || (n > 0 && column_stride > max_entries / n)) {
    return cudaErrorInvalidValue;
  }

  const auto tile_rows = static_cast<unsigned>((n + tile_size - 1) / tile_size);
  detail::Scratch arrays(scratch);
  auto* tickets = arrays.take<unsigned>(1);
  auto* published = arrays.take<Published>(tile_rows);
  if (const auto status = arrays.early_exit(scratch_bytes)) return *status;
  if (n == 0) return cudaSuccess;
  if (matrix == nullptr || b == nullptr || x == nullptr) return cudaErrorInvalidValue;

  // This way of launching returns its own status, never one that the caller left behind.
  const Matrix lower = {matrix, column_stride, static_cast<int>(n)};
  if (tile_rows <= 2) {
    const cudaLaunchConfig_t one_block = {1, block_size, 0, stream, nullptr, 0};
    return cudaLaunchKernelEx(
        &one_block, tile_rows == 1 ? solve_in_one_block<1> : solve_in_one_block<2>, lower, b, x);
  }

  const cudaLaunchConfig_t block_per_row = {tile_rows, tile_size, 0, stream, nullptr, 0};
  const cudaError_t cleared =
      cudaLaunchKernelEx(&block_per_row, clear<tile_size>, tickets, published);
  if (cleared != cudaSuccess) return cleared;

  const bool aligned =
      reinterpret_cast<std::uintptr_t>(matrix) % sizeof(float4) == 0 && column_stride % 4 == 0;
  return detail::launch_dependent(
      aligned ? solve_tiles<Shape::aligned> : solve_tiles<Shape::square>,
      tile_rows * (gemv_blocks + 1), block_size, stream, lower, b, x, tickets, published);
}

}  // namespace warploops
