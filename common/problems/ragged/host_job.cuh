#pragma once

#include "gpu/launch.cuh"
#include "problems/ragged/arg_max.cuh"
#include "problems/ragged/scores.cuh"

// The task: row r is host_values[host_offsets[r]] up to host_values[host_offsets[r + 1]]. Write its
// highest score, and the position of that in the row, to best[r], which is in device memory.
struct HostJob {
  const float* host_values;
  const int* host_offsets;
  int rows;
  Best* best;
};
