#pragma once

#include "gpu/launch.cuh"

__host__ __device__ inline int larger(int a, int b) { return a > b ? a : b; }

// One cell of the Smith-Waterman table, from its three neighbours: the best score of an alignment
// that ends at this pair of letters. A match gains 2, a mismatch loses 3 and a gap loses 4.
__host__ __device__ inline int cell(int diagonal, int up, int left, bool same_letter) {
  const int paired = diagonal + (same_letter ? 2 : -3);
  return larger(up - 4, larger(left - 4, larger(paired, 0)));
}

// The task: write the highest cell of the table to *best. The table has a row per letter of `a` and
// a column per letter of `b`; cells outside it are 0. The arrays are in device memory.
struct AlignJob {
  const char* a;
  int rows;
  const char* b;
  int columns;
  int* best;
};
