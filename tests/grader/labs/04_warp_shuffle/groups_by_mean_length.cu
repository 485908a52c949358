// The mean row length picks the size of a group. Each group has its own mask, so it may return
// early; it shuffles down, and then broadcasts.

template <int width, class Combine>
__device__ float across_group(float value, Combine combine) {
  const unsigned mask = (0xffffffffU >> (32 - width)) << (threadIdx.x % 32 / width * width);
  for (int step = width / 2; step > 0; step /= 2) {
    value = combine(value, __shfl_down_sync(mask, value, step, width));
  }
  return __shfl_sync(mask, value, 0, width);
}

template <int width>
__global__ void normalise(const float* values, const int* offsets, int rows, float* weights) {
  const int row = (blockIdx.x * blockDim.x + threadIdx.x) / width;
  if (row >= rows) return;
  const int from = offsets[row] + threadIdx.x % width;
  const int to = offsets[row + 1];
  float top = -INFINITY;
  for (int i = from; i < to; i += width) top = fmaxf(top, values[i]);
  top = across_group<width>(top, [](float a, float b) { return fmaxf(a, b); });
  float total = 0;
  for (int i = from; i < to; i += width) total += __expf(values[i] - top);
  const float scale = 1 / across_group<width>(total, [](float a, float b) { return a + b; });
  for (int i = from; i < to; i += width) weights[i] = __expf(values[i] - top) * scale;
}

void solve(const float* values, int count, const int* offsets, int rows, float* weights) {
  if (rows == 0) return;
  if (count / rows > 64) {
    normalise<32><<<(rows + 3) / 4, 128>>>(values, offsets, rows, weights);
  } else {
    normalise<8><<<(rows + 15) / 16, 128>>>(values, offsets, rows, weights);
  }
}
