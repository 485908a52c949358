// Lab 2, solved: a thread per cell, in blocks whose shape follows the table's.

#include <algorithm>

constexpr int block_size = 256;
constexpr int max_grid_y = 65535;

__global__ void fill_table(const float* a_x, const float* a_y, int rows, const float* b_x,
                           const float* b_y, int columns, float* distances) {
  // Lanes count along x first, so with the column in x a warp's stores are coalesced.
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (column >= columns) return;
  const int first_row = blockIdx.y * blockDim.y + threadIdx.y;
  for (long long row = first_row; row < rows; row += gridDim.y * blockDim.y) {
    const float dx = a_x[row] - b_x[column];
    const float dy = a_y[row] - b_y[column];
    distances[row * columns + column] = sqrtf(dx * dx + dy * dy);
  }
}

void solve(const float* a_x, const float* a_y, int rows, const float* b_x, const float* b_y,
           int columns, float* distances) {
  if (rows == 0 || columns == 0) return;
  const int width = std::min(columns, block_size);
  const int height = block_size / width;
  const dim3 block(width, height);
  const dim3 grid((columns - 1) / width + 1, std::min((rows - 1) / height + 1, max_grid_y));
  fill_table<<<grid, block>>>(a_x, a_y, rows, b_x, b_y, columns, distances);
}
