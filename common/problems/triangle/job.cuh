#pragma once

#include <cmath>

#include "gpu/launch.cuh"

// The cell below `above`, in stage k. It is chaotic: no shortcut through a column exists, and one
// stage left out or taken twice changes every bit. Cells stay between -1.9 and 1.9.
__host__ __device__ inline float cell_below(float above, int k) {
  return fmaf(above, above, k % 2 == 0 ? -1.8F : -1.85F);
}

// The task: a[0] is `top`, and a[k][i] = cell_below(a[k - 1][i], k) for 0 < k <= i < m. Write each
// column's last cell, a[i][i], to bottom[i]. The arrays are in device memory.
struct TriangleJob {
  const float* top;
  int m;
  float* bottom;
};
