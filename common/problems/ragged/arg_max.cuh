#pragma once

#include <cuda_runtime_api.h>

#include <cmath>

// A score and its position in the row. {-INFINITY, -1} is the identity: the winner of no values.
struct alignas(8) Best {
  float score;
  int position;
};

// The higher score, or on a tie the earlier position, so the order of combining does not matter.
// As unsigned, -1 comes after every position. Only `b` may be NaN, and then it loses.
__host__ __device__ inline Best arg_max(Best a, Best b) {
  const bool earlier = static_cast<unsigned>(b.position) < static_cast<unsigned>(a.position);
  return b.score > a.score || (b.score == a.score && earlier) ? b : a;
}
