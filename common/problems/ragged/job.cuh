#pragma once

#include "gpu/launch.cuh"
#include "problems/ragged/arg_max.cuh"
#include "problems/ragged/scores.cuh"

// The task: row r is values[offsets[r]] up to values[offsets[r + 1]]. Write its highest score, and
// the position of that in the row, to best[r]. The arrays are in device memory.
struct RaggedJob {
  const float* values;
  const int* offsets;
  int rows, value_count, longest_row;
  Best* best;
};
