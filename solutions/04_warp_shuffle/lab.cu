// Lab 4, solved: eight lanes share a row, so a warp takes four rows at once.

constexpr int block_size = 256;
constexpr int lanes_per_row = 8;
constexpr unsigned all_lanes = 0xffffffff;

// A butterfly reduction: lane ^ 4, ^ 2 and ^ 1 are in the group, and every lane gets the result.
__device__ float group_max(float value) {
  for (int distance = lanes_per_row / 2; distance > 0; distance /= 2) {
    value = fmaxf(value, __shfl_xor_sync(all_lanes, value, distance));
  }
  return value;
}

__device__ float group_sum(float value) {
  for (int distance = lanes_per_row / 2; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(all_lanes, value, distance);
  }
  return value;
}

__global__ void softmax(const float* values, const int* offsets, int rows, float* weights) {
  const int row = blockIdx.x * (block_size / lanes_per_row) + threadIdx.x / lanes_per_row;
  const int lane = threadIdx.x % lanes_per_row;
  // Lanes past the last row get an empty one, so that all 32 reach every shuffle.
  const int first = offsets[min(row, rows)] + lane;
  const int end = offsets[min(row + 1, rows)];

  float highest = -INFINITY;
  for (int i = first; i < end; i += lanes_per_row) highest = fmaxf(highest, values[i]);
  highest = group_max(highest);

  float sum = 0;
  for (int i = first; i < end; i += lanes_per_row) sum += expf(values[i] - highest);
  sum = group_sum(sum);

  for (int i = first; i < end; i += lanes_per_row) weights[i] = expf(values[i] - highest) / sum;
}

void solve(const float* values, int count, const int* offsets, int rows, float* weights) {
  if (count == 0) return;
  const int blocks = (rows - 1) / (block_size / lanes_per_row) + 1;
  softmax<<<blocks, block_size>>>(values, offsets, rows, weights);
}
