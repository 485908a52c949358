#pragma once

#include "gpu/launch.cuh"

// The task: solve L x = b, for a lower-triangular n by n matrix L. Stage k finishes x[k], which
// every later row needs. L is stored column after column, with NaN in the upper triangle: row r of
// column k is lower[size_t(k) * n + r]. The arrays are in device memory.
struct SolveJob {
  const float* lower;
  int n;
  const float* b;
  float* x;
};
