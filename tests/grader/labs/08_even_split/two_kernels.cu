// Two kernels and memory of its own: all the products first, then sums over shares of 16.

__global__ void products(const float* values, const int* columns, int entries, const float* x,
                         float* terms) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < entries) terms[i] = values[i] * x[columns[i]];
}

__global__ void sums(const float* terms, int entries, const int* offsets, int rows, float* y) {
  __shared__ int first_row;  // A row that fills the block is added up here first.
  __shared__ float first_sum;
  int i = 16 * (blockIdx.x * blockDim.x + threadIdx.x);
  const int stop = min(i + 16, entries);
  int row = 0;
  for (int jump = 1 << (31 - __clz(rows)); jump > 0; jump /= 2) {
    if (row + jump < rows && offsets[row + jump] <= i) row += jump;
  }
  if (threadIdx.x == 0) {
    first_row = row;
    first_sum = 0;
  }
  __syncthreads();
  for (; i < stop; ++row) {
    float sum = 0;
    for (const int end = min(offsets[row + 1], stop); i < end; ++i) sum += terms[i];
    if (sum != 0) atomicAdd(row == first_row ? &first_sum : y + row, sum);
  }
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(y + first_row, first_sum);
}

void solve(const float* values, const int* columns, int entries, const int* offsets, int rows,
           const float* x, float* y) {
  cudaMemset(y, 0, sizeof(float) * rows);
  if (entries == 0) return;
  float* terms = nullptr;
  cudaMalloc(&terms, sizeof(float) * entries);
  products<<<entries / 256 + 1, 256>>>(values, columns, entries, x, terms);
  sums<<<entries / (16 * 128) + 1, 128>>>(terms, entries, offsets, rows, y);
  cudaFree(terms);
}
