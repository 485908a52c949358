#pragma once

#include "gpu/launch.cuh"
#include "problems/ragged/arg_max.cuh"
#include "problems/ragged/scores.cuh"

// The task: row r is values[offsets[r]] up to values[offsets[r + 1]]. Write its winner to best[r],
// and the highest score of row r xor 1 to next_door[r]. The last of an odd number of rows has no
// neighbour, and gets minus infinity. The arrays are in device memory.
struct NeighbourJob {
  const float* values;
  const int* offsets;
  int rows;
  Best* best;
  float* next_door;
};
