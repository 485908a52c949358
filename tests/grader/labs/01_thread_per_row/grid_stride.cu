// A fixed grid that strides over the stations, and no maximum: a day ends at its first warm
// reading.

__global__ void spells(const int* days, const int* firsts, const float* readings, float limit,
                       int stations, int* cold_days, int* longest_spell) {
  for (int s = blockIdx.x * 64 + threadIdx.x; s < stations; s += gridDim.x * 64) {
    int last_warm = days[s] - 1;
    int total = 0;
    int best = 0;
    for (int d = days[s]; d != days[s + 1]; d++) {
      int r = firsts[d];
      while (r < firsts[d + 1] && readings[r] < limit) r++;
      if (r < firsts[d + 1] || r == firsts[d]) {
        last_warm = d;
      } else {
        total++;
        if (d - last_warm > best) best = d - last_warm;
      }
    }
    cold_days[s] = total;
    longest_spell[s] = best;
  }
}

void solve(const int* days, const int* firsts, const float* readings, float limit, int stations,
           int* cold_days, int* longest_spell) {
  int multiprocessors = 0;
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
  spells<<<32 * multiprocessors, 64>>>(days, firsts, readings, limit, stations, cold_days,
                                       longest_spell);
  cudaDeviceSynchronize();
}
