// Lab 3: three oscillators.                            ./course check 3      ./course hint 3
//
// Each of `count` circuits hears three signals. The strongest one, the first of a, b, c on a tie,
// starts its own oscillator, which then runs for `steps` steps. A signal may be +inf or -inf, but
// not NaN. The oscillators are chaotic, so your answer must match this code's to the last bit:
// keep the fmaf, and change no rounding.
//
// This code is right but slow, through warp divergence: neighbouring circuits pick different
// oscillators, so every warp runs all three loops. Make a warp run one loop.

__device__ float clamp_to_unit(float signal) { return fminf(fmaxf(signal, -1.0F), 1.0F); }

__global__ void oscillate(const float* a, const float* b, const float* c, int count, int steps,
                          float* levels) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;

  float y = 0;
  if (a[i] >= b[i] && a[i] >= c[i]) {
    y = clamp_to_unit(a[i]);
    for (int step = 0; step < steps; ++step) y = fmaf(-1.9F * y, y, 1.0F);
  } else if (b[i] >= c[i]) {
    y = clamp_to_unit(b[i]);
    for (int step = 0; step < steps; ++step) y = fmaf(1.8F * y, y, -1.0F);
  } else {
    y = clamp_to_unit(c[i]);
    for (int step = 0; step < steps; ++step) y = fmaf(-y, y, 1.7F);
  }
  levels[i] = y;
}

// The check calls this function. All pointers are to device memory; outputs start uninitialised.
void solve(const float* a, const float* b, const float* c, int count, int steps, float* levels) {
  if (count == 0) return;
  oscillate<<<(count + 255) / 256, 256>>>(a, b, c, count, steps, levels);
}
