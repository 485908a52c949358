#pragma once

#include <cstdint>

namespace warploops::detail::rows {

template <class T>
__device__ T minimum(T a, T b) {
  return b < a ? b : a;
}

/// The caller's ragged rows.
template <class Value, class Offset>
struct Input {
  const Value* values;
  const Offset* offsets;
  Offset value_count;
  Offset row_count;
};

/// The load balancing: where the work is cut into partitions, one for each warp.
///
/// Equal runs of values are *chunks*. Cutting only there would leave a million empty rows to one
/// warp, so there is also a cut before every 2^log_rows-th row. A partition starts at a cut of
/// either kind and stops at the next, so it has few values and few rows, whatever their lengths.
/// Merge path gives the same bound with one kind of cut, but its loads are not aligned.
struct Partitioning {
  int misalignment;  ///< Chunks start this many values early, on 16-byte boundaries.
  bool aligned;      ///< False if the values' size and address rule that out.
  int log_chunk;     ///< A chunk has 2^log_chunk values.
  int log_rows;
  int chunk_count;
  int row_cut_count;  ///< Counting the start of row 0, which is also where chunk 0 starts.
  float rows_per_value;

  __host__ __device__ int partition_count() const { return row_cut_count + chunk_count - 1; }
  __device__ int chunk_of(std::int64_t value) const { return (value + misalignment) >> log_chunk; }
  __device__ std::int64_t start_of(int chunk) const {
    return (std::int64_t{chunk} << log_chunk) - misalignment;
  }
};

/// A row's number and its two offsets.
template <class Offset>
struct Row {
  Offset number;
  Offset begin;
  Offset end;
};

/// What a partition leaves for `fix_up` about the row that was open when its chunk started.
template <class Offset, class Partial>
struct OpenRow {
  Row<Offset> row;
  Partial partial;  ///< Of the row's values in this chunk, if it ends there.
};

/// What chunks carry out of the first kernel, for rows that cross them. Both have one per chunk.
template <class Offset, class Partial>
struct CarryOuts {
  OpenRow<Offset, Partial>* open_rows;
  Partial* partials;  ///< The carry-out: the values after the chunk's last row end, reduced.
};

}  // namespace warploops::detail::rows
