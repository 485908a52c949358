#pragma once

#include "problems/ragged/arg_max.cuh"

// A score and its position in one integer that is larger exactly when it is better, so that one
// atomicMax settles both. The identity, no winner, is 0.
using Key = unsigned long long;

__device__ inline Key pack(Best best) {
  if (best.position < 0 || isnan(best.score)) return 0;
  const unsigned bits = __float_as_uint(best.score + 0.0F);  // -0 becomes +0: they must tie.
  // As integers, negative floats come out backwards and above the positive ones. To mend both,
  // flip every bit of a negative float, and only the sign of a positive one.
  const unsigned ordered = bits ^ (0x80000000U | static_cast<int>(bits) >> 31);
  return Key{ordered} << 32 | ~static_cast<unsigned>(best.position);  // Earlier is larger.
}

__device__ inline Best unpack(Key key) {
  if (key == 0) return {-INFINITY, -1};
  const unsigned ordered = key >> 32;
  const unsigned bits = (ordered & 0x80000000U) != 0 ? ordered & 0x7fffffffU : ~ordered;
  return {__uint_as_float(bits), static_cast<int>(~key)};
}

__global__ void unpack_keys(const Key* keys, int rows, Best* best) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < rows) best[row] = unpack(keys[row]);
}
