// Lab 7, solved: a block per recording, a thread per column, and a wavefront of anti-diagonals.

constexpr int max_length = 256;

__global__ void warp_time(const float* pattern, int length, const float* samples,
                          const int* offsets, float* distances) {
  // One anti-diagonal is read while the next is written, so one barrier a step is enough.
  __shared__ float fronts[2][max_length];

  const int column = threadIdx.x;
  const int begin = offsets[blockIdx.x];
  const int rows = offsets[blockIdx.x + 1] - begin;
  const float wanted = pattern[column];

  float cost = INFINITY;  // This column's latest cell: the one above the next.
  float diagonal = column == 0 ? 0 : INFINITY;
  for (int step = 0; step < rows + length - 1; ++step) {
    const int row = step - column;
    if (row >= 0 && row < rows) {
      const float left = column == 0 ? INFINITY : fronts[(step + 1) % 2][column - 1];
      cost = fabsf(samples[begin + row] - wanted) + fminf(fminf(cost, diagonal), left);
      diagonal = left;
      fronts[step % 2][column] = cost;
    }
    __syncthreads();  // The anti-diagonal is complete.
  }
  if (column == length - 1) distances[blockIdx.x] = cost;
}

void solve(const float* pattern, int length, const float* samples, const int* offsets,
           int recordings, float* distances) {
  if (recordings == 0) return;
  warp_time<<<recordings, length>>>(pattern, length, samples, offsets, distances);
}
