// Lab 8, solved: load balancing by eight entries per thread, with atomics where shares meet.

constexpr int block_size = 256;
constexpr int share = 8;
constexpr unsigned all_lanes = 0xffffffff;

/// The load-balancing search, or upper_bound less one: the last row that begins at or before
/// `entry`, so never an empty one.
__device__ int row_of(int entry, const int* offsets, int rows) {
  int low = 0;
  int high = rows;
  while (high - low > 1) {
    const int middle = low + (high - low) / 2;
    if (offsets[middle] <= entry) {
      low = middle;
    } else {
      high = middle;
    }
  }
  return low;
}

/// Adds each lane's `sum` to y[row]: a segmented reduction in the warp, then one atomic per row.
__device__ void add_by_row(float sum, int row, float* y) {
  const int lane = threadIdx.x % 32;
  for (int distance = 1; distance < 32; distance *= 2) {
    const float other_sum = __shfl_down_sync(all_lanes, sum, distance);
    const int other_row = __shfl_down_sync(all_lanes, row, distance);
    if (lane + distance < 32 && other_row == row) sum += other_sum;
  }
  const int row_before = __shfl_up_sync(all_lanes, row, 1);
  if (lane == 0 || row_before != row) atomicAdd(&y[row], sum);
}

__global__ void multiply(const float* values, const int* columns, int entries, const int* offsets,
                         int rows, const float* x, float* y) {
  // A thread past the end gets an empty share, and stays for the shuffles.
  const int begin = min((blockIdx.x * block_size + threadIdx.x) * share, entries);
  const int end = begin + min(share, entries - begin);

  int row = row_of(begin, offsets, rows);
  float sum = 0;
  for (int i = begin; i < end; ++i) {
    if (i >= offsets[row + 1]) {
      atomicAdd(&y[row], sum);
      sum = 0;
      while (i >= offsets[row + 1]) ++row;  // Rows may be empty.
    }
    sum += values[i] * x[columns[i]];
  }
  add_by_row(sum, row, y);
}

void solve(const float* values, const int* columns, int entries, const int* offsets, int rows,
           const float* x, float* y) {
  if (rows == 0) return;
  cudaMemsetAsync(y, 0, rows * sizeof(float));
  if (entries == 0) return;
  const int blocks = (entries - 1) / (block_size * share) + 1;
  multiply<<<blocks, block_size>>>(values, columns, entries, offsets, rows, x, y);
}
