// A flat grid over the cells, which divides to find the row.

__global__ void cells(const float* a_x, const float* a_y, const float* b_x, const float* b_y,
                      unsigned columns, unsigned count, float* distances) {
  const unsigned cell = blockIdx.x * blockDim.x + threadIdx.x;
  if (cell < count) {
    distances[cell] = hypotf(a_x[cell / columns] - b_x[cell % columns],
                             a_y[cell / columns] - b_y[cell % columns]);
  }
}

void solve(const float* a_x, const float* a_y, int rows, const float* b_x, const float* b_y,
           int columns, float* distances) {
  const unsigned count = rows * columns;
  if (count > 0) cells<<<(count + 127) / 128, 128>>>(a_x, a_y, b_x, b_y, columns, count, distances);
}
