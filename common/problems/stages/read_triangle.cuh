#pragma once

#include <cmath>
#include <cstdint>

#include "gpu/check.hpp"

namespace stages {

/// Column j is read together with column n - 1 - j, so that all pairs are equally long. A block
/// takes a piece of one pair, `Loads` groups of four entries per thread, all in flight at once.
template <int BlockSize, int Loads>
__global__ void __launch_bounds__(BlockSize)
    read_column_pairs(const float* __restrict__ matrix, std::int64_t n, float* sink) {
  // A column's groups, counted from the start of the matrix. The matrix's last few entries may not
  // fill a group.
  const std::int64_t whole_groups = n * n / 4;
  const auto begin = [&](std::int64_t column) { return column * (n + 1) / 4; };
  const auto end = [&](std::int64_t column) {
    return min(((column + 1) * n + 3) / 4, whole_groups);
  };
  const std::int64_t left = blockIdx.y;
  const std::int64_t right = n - 1 - left;

  float largest = left == 0 && n % 2 == 1 ? matrix[n * n - 1] : 0;
#pragma unroll
  for (int load = 0; load < Loads; ++load) {
    std::int64_t group = begin(left) + (blockIdx.x * Loads + load) * BlockSize + threadIdx.x;
    if (group >= end(left)) group += begin(right) - end(left);
    const float4 four =
        group < end(right) ? __ldcs(reinterpret_cast<const float4*>(matrix) + group) : float4{};
    largest = fmaxf(largest, fmaxf(fmaxf(four.x, four.y), fmaxf(four.z, four.w)));
  }
  // Without a use, the compiler would drop the loads.
  if (largest == INFINITY) sink[left] = largest;
}

/// Reads the lower triangle of a column-major n x n matrix once, which no solve can avoid.
/// `matrix` starts on a 16-byte boundary and n is at most 131,070. One of the n floats of `sink`
/// is written if an entry is infinite.
inline void read_triangle(const float* matrix, int n, float* sink) {
  constexpr int block_size = 256;
  constexpr int loads = 2;
  if (n == 0) return;
  const int pair_groups = n / 4 + 4;  // n + 1 entries, and both columns' ragged ends.
  const dim3 grid((pair_groups - 1) / (block_size * loads) + 1, (n + 1) / 2);
  read_column_pairs<block_size, loads><<<grid, block_size>>>(matrix, n, sink);
  gpu::check(cudaGetLastError());
}

}  // namespace stages
