__global__ void subtract(const int* x, int count, int* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) y[i] = i == 0 ? x[i] : x[i] - x[i - 1];
}

void solve(const int* x, int count, int* y) { subtract<<<count / 256 + 1, 256>>>(x, count, y); }
