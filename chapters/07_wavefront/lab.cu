// Lab 7: dynamic time warping.                         ./course check 7      ./course hint 7
//
// How far is each recording from a pattern, if time may stretch? Recording r has the samples
// offsets[r] <= i < offsets[r + 1]: at least one, and maybe thousands. The pattern has `length`
// samples, 1 to 256. With a row for each sample i and a column for each pattern[j],
//   cost[i][j] = |sample i - pattern[j]| + min(cost[i-1][j], cost[i][j-1], cost[i-1][j-1]),
// where cells outside the table are infinite, except that cost[-1][-1] is 0. Write the last cell
// of each recording's table to distances[r].
//
// This code is right but slow: there are only a few recordings, so a thread for each leaves the GPU
// idle. Put many threads to work on one table, as a wavefront.

constexpr int max_length = 256;

__global__ void warp_time(const float* pattern, int length, const float* samples,
                          const int* offsets, int recordings, float* distances) {
  const int recording = blockIdx.x * blockDim.x + threadIdx.x;
  if (recording >= recordings) return;

  float row[max_length];
  for (int j = 0; j < length; ++j) row[j] = INFINITY;
  for (int i = offsets[recording]; i < offsets[recording + 1]; ++i) {
    float diagonal = i == offsets[recording] ? 0 : INFINITY;
    float left = INFINITY;
    for (int j = 0; j < length; ++j) {
      const float above = row[j];
      left = fabsf(samples[i] - pattern[j]) + fminf(fminf(above, diagonal), left);
      row[j] = left;
      diagonal = above;
    }
  }
  distances[recording] = row[length - 1];
}

// The check calls this function. All pointers are to device memory; outputs start uninitialised.
void solve(const float* pattern, int length, const float* samples, const int* offsets,
           int recordings, float* distances) {
  if (recordings == 0) return;
  warp_time<<<(recordings + 31) / 32, 32>>>(pattern, length, samples, offsets, recordings,
                                            distances);
}
