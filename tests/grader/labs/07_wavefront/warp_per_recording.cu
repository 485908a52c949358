// A warp per recording. Each lane keeps eight columns in registers and passes the last by shuffle.

constexpr int strip = 8;

__global__ void strips(const float* pattern, int length, const float* samples, const int* offsets,
                       float* distances) {
  const int lane = threadIdx.x;
  const int rows = offsets[blockIdx.x + 1] - offsets[blockIdx.x];
  samples += offsets[blockIdx.x];
  float mine[strip];
  float costs[strip];
  for (int k = 0; k < strip; ++k) {
    mine[k] = pattern[min(lane * strip + k, length - 1)];
    costs[k] = INFINITY;
  }
  float corner = lane == 0 ? 0 : INFINITY;
  for (int row = -lane; row + lane < rows + (length - 1) / strip; ++row) {
    float left = __shfl_up_sync(0xffffffff, costs[strip - 1], 1);
    if (lane == 0) left = INFINITY;
    if (row < 0 || row >= rows) continue;
    float diagonal = corner;
    corner = left;
    for (int k = 0; k < strip; ++k) {
      left = fabsf(samples[row] - mine[k]) + fminf(left, fminf(costs[k], diagonal));
      diagonal = costs[k];
      costs[k] = left;
    }
  }
  for (int k = 0; k < strip; ++k) {
    if (lane * strip + k == length - 1) distances[blockIdx.x] = costs[k];
  }
}

void solve(const float* pattern, int length, const float* samples, const int* offsets,
           int recordings, float* distances) {
  if (recordings > 0) strips<<<recordings, 32>>>(pattern, length, samples, offsets, distances);
}
