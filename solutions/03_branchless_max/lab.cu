// Lab 3, solved: the branch picks data, and all lanes then run one loop, without divergence.

/// Every oscillator is y = gain * y * y + bias.
struct Oscillator {
  float signal;
  float gain;
  float bias;
};

/// A select copies one side and never touches the other, so infinities do no harm.
__device__ Oscillator stronger(Oscillator first, Oscillator second) {
  return second.signal > first.signal ? second : first;
}

__global__ void oscillate(const float* a, const float* b, const float* c, int count, int steps,
                          float* levels) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;

  Oscillator winner = {a[i], -1.9F, 1.0F};
  winner = stronger(winner, {b[i], 1.8F, -1.0F});
  winner = stronger(winner, {c[i], -1.0F, 1.7F});  // -1 * y is exactly -y.

  float y = fminf(fmaxf(winner.signal, -1.0F), 1.0F);
  for (int step = 0; step < steps; ++step) y = fmaf(winner.gain * y, y, winner.bias);
  levels[i] = y;
}

void solve(const float* a, const float* b, const float* c, int count, int steps, float* levels) {
  if (count == 0) return;
  oscillate<<<(count + 255) / 256, 256>>>(a, b, c, count, steps, levels);
}
