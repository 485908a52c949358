// Lab 8: a sparse matrix times a vector.               ./course check 8      ./course hint 8
//
// Row r of the matrix has the entries offsets[r] <= i < offsets[r + 1], and
//   y[r] = the sum of values[i] * x[columns[i]] over them, or 0 if there are none.
// There may be no rows, or no entries. The check's numbers are small and whole, so you may add
// them in any order.
//
// This code is right but slow: most rows are short, a few are very long, and one may hold half of
// the matrix. It needs load balancing: give every thread an equal share of the entries, whichever
// rows they are in.

__global__ void multiply(const float* values, const int* columns, const int* offsets, int rows,
                         const float* x, float* y) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float sum = 0;
  for (int i = offsets[row]; i < offsets[row + 1]; ++i) sum += values[i] * x[columns[i]];
  y[row] = sum;
}

// The check calls this function. All pointers are to device memory; outputs start uninitialised.
// `entries` is offsets[rows].
void solve(const float* values, const int* columns, int entries, const int* offsets, int rows,
           const float* x, float* y) {
  if (rows == 0) return;
  multiply<<<(rows + 255) / 256, 256>>>(values, columns, offsets, rows, x, y);
}
