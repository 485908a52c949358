#pragma once

// How the table of an alignment is cut up, and the two small kernels around the main one.
//
// The longer sequence gives the rows. They are cut into overlapping *sections*, which do not depend
// on each other (a nearly square table has one). A section has two *halves*: the upper is swept
// from its top left corner, the lower from its bottom right, with both sequences reversed, as in
// Hirschberg's algorithm. That halves the critical path. A half is a stack of *strips*, a block
// each.

#include <cuda_runtime.h>

#include <cstdint>

#include <warploops/detail/align_tile.cuh>

namespace warploops::detail::align {

/// A cell on the border between two strips: its score in the low 32 bits, and in the high 32 bits
/// how many strips have passed. All zero, it is the top border of the table.
using Border = unsigned long long;

/// The border cell that the first `strips_done` strips leave behind.
__device__ inline Border make_border(unsigned strips_done, int score) {
  return Border{strips_done} << 32U | static_cast<unsigned>(score);
}

/// How many strips have passed a border cell.
__device__ inline unsigned strips_done(Border border) {
  return static_cast<unsigned>(border >> 32U);
}

/// The score in a border cell.
__device__ inline int score_of(Border border) { return static_cast<int>(border); }

/// One call's inputs, cuts and scratch memory.
struct Table {
  const char* row_letters;     ///< The longer sequence.
  std::int64_t rows;           ///< Its length.
  const char* column_letters;  ///< The shorter sequence.
  int columns;                 ///< Its length.
  Weights weights;             ///< The scores.
  int* best;                   ///< The answer.

  int sections = 0;                 ///< Section `s` has the halves `2 * s` and `2 * s + 1`.
  std::int64_t section_stride = 0;  ///< Rows from one section's start to the next one's.
  std::int64_t half_rows = 0;       ///< Rows in a half: whole strips, padded if need be.

  std::uint16_t* column_codes = nullptr;  ///< The `column_code` of each column.
  Border* borders = nullptr;              ///< One row per half, which its strips overwrite in turn.
  unsigned* tickets = nullptr;            ///< Counts the blocks that have started.

  /// The border row of `half`.
  [[nodiscard]] __device__ Border* border_of(unsigned half) const {
    return borders + std::int64_t{columns} * half;
  }

  /// The folded letter of the `row`-th row that `half` sweeps.
  [[nodiscard]] __device__ unsigned row_letter(unsigned half, std::int64_t row) const {
    const std::int64_t at =
        half / 2 * section_stride + (half % 2 == 0 ? row : 2 * half_rows - 1 - row);
    return at < rows ? fold_case(row_letters[at]) : padding_row;
  }

  /// The code of the `column`-th column that `half` sweeps.
  [[nodiscard]] __device__ std::uint16_t code_of_column(unsigned half, int column) const {
    return column_codes[half % 2 == 0 ? column : columns - 1 - column];
  }
};

/// Raises `*best` to the highest `score` in the warp. All 32 lanes must call it.
__device__ inline void warp_atomic_max(int* best, int score) {
  for (int distance = 16; distance > 0; distance /= 2) {
    score = max(score, __shfl_xor_sync(~0U, score, distance));
  }
  if (threadIdx.x % 32 == 0 && score > 0) atomicMax(best, score);
}

/// Sets up the scratch memory and the answer. A thread per column; `blockIdx.y` is the section.
template <int Threads>
__global__ void __launch_bounds__(Threads) prepare(Table table) {
  const int column = static_cast<int>(blockIdx.x * Threads + threadIdx.x);
  if (column >= table.columns) return;
  table.border_of(2 * blockIdx.y)[column] = 0;
  table.border_of(2 * blockIdx.y + 1)[column] = 0;

  if (blockIdx.y > 0) return;
  table.column_codes[column] = column_code(fold_case(table.column_letters[column]));
  if (column == 0) {
    *table.tickets = 0;
    *table.best = 0;
  }
}

/// Scores the alignments that cross the middle of a section: the best one that ends at a point of
/// the middle line, plus the best one that starts there. Launched like `prepare`.
template <int Threads>
__global__ void __launch_bounds__(Threads) join_halves(Table table) {
  // The upper half has used the columns up to this one, which leaves `rest` for the lower half.
  const int column = static_cast<int>(blockIdx.x * Threads + threadIdx.x);
  const int rest = table.columns - 1 - column;
  int score = 0;
  if (rest > 0) {
    score = score_of(table.border_of(2 * blockIdx.y)[column]) +
            score_of(table.border_of(2 * blockIdx.y + 1)[rest - 1]);
  }
  warp_atomic_max(table.best, score);
}

}  // namespace warploops::detail::align
