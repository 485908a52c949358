// The particles stay where they are in shared memory, and a bitonic sort orders their numbers.

constexpr int threads = 256;

__device__ void bitonic_sort(int* keys) {
  for (int size = 2; size <= threads; size *= 2) {
    for (int stride = size / 2; stride > 0; stride /= 2) {
      const int mine = keys[threadIdx.x];
      const int other = keys[threadIdx.x ^ stride];
      __syncthreads();
      const bool keeps_less = ((threadIdx.x & size) == 0) == ((threadIdx.x & stride) == 0);
      keys[threadIdx.x] = keeps_less ? min(mine, other) : max(mine, other);
      __syncthreads();
    }
  }
}

__global__ void swing(const float* xs, const float* vs, int count, int frames, float* last_xs,
                      float* last_vs) {
  __shared__ float2 state[threads];
  __shared__ int keys[threads];
  const int i = blockIdx.x * threads + threadIdx.x;
  state[threadIdx.x] = i < count ? make_float2(xs[i], vs[i]) : make_float2(0, 0);
  while (frames-- > 0) {
    const float v2 = state[threadIdx.x].y * state[threadIdx.x].y;
    keys[threadIdx.x] =
        static_cast<int>(fminf(fmaf(v2 * v2, 1000, 8), 1000)) * threads + threadIdx.x;
    __syncthreads();
    bitonic_sort(keys);
    const int steps = keys[threadIdx.x] / threads;
    auto [x, v] = state[keys[threadIdx.x] % threads];
    const float dt = 1.5F / static_cast<float>(steps);
    for (int step = 0; step < steps; ++step) {
      v = fmaf(-dt, fmaf(0.1F * x, x * x, x), v);
      x = fmaf(dt, v, x);
    }
    state[keys[threadIdx.x] % threads] = make_float2(x, v);
    __syncthreads();
  }
  if (i < count) {
    last_xs[i] = state[threadIdx.x].x;
    last_vs[i] = state[threadIdx.x].y;
  }
}

void solve(const float* xs, const float* vs, int count, int frames, float* last_xs,
           float* last_vs) {
  swing<<<count / threads + 1, threads>>>(xs, vs, count, frames, last_xs, last_vs);
}
