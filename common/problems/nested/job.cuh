#pragma once

#include "gpu/launch.cuh"
#include "problems/ragged/scores.cuh"

// The task: row r is values[offsets[r]] up to values[offsets[r + 1]], and group g owns the rows
// from first_rows[g] up to first_rows[g + 1]. Write the highest score in all of them to highest[g]:
// minus infinity if there is none, and never NaN. The arrays are in device memory.
struct NestedJob {
  const float* values;
  const int* offsets;
  const int* first_rows;
  int groups;
  float* highest;
};
