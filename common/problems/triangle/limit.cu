#include "problems/triangle/problem.hpp"

namespace triangle {
namespace {

constexpr int block_size = 256;
constexpr int cells_per_thread = 256;

__global__ void update_cells(float* sink) {
  float cell = static_cast<float>(threadIdx.x) / block_size;
#pragma unroll
  for (int k = 0; k < cells_per_thread; ++k) cell = cell_below(cell, k);
  // Never true, but the compiler cannot know that, so it keeps the arithmetic.
  if (cell == INFINITY) *sink = cell;
}

}  // namespace

void limit(const TriangleJob& job) {
  const std::int64_t cells = std::int64_t{job.m} * (job.m - 1) / 2;
  update_cells<<<blocks_for(cells, block_size * cells_per_thread), block_size>>>(job.bottom);
}

}  // namespace triangle
