// Lab 99: write y[i] = x[i] - x[i - 1], and y[0] = x[0]. This code is right but slow.

__global__ void subtract(const int* x, int count, int* y) {
  for (int i = 0; i < count; ++i) y[i] = i == 0 ? x[i] : x[i] - x[i - 1];
}

void solve(const int* x, int count, int* y) { subtract<<<1, 1>>>(x, count, y); }
