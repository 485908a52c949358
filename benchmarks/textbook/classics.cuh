#pragma once

// The simulator's speed is measured on these, and its estimate was set with their times at hand.

#include "bench.cuh"

constexpr int n = 1 << 22;

__global__ void vector_add(const float* a, const float* b, float* c, int count) {
  const int i = thread_index();
  if (i < count) c[i] = a[i] + b[i];
}
PROGRAM(classic, vector_add) {
  measure([a = random_input<float>(n), b = random_input<float>(n), c = output<float>(n)] {
    vector_add<<<n / 256, 256>>>(a, b, c, n);
  });
}

__global__ void saxpy(float a, const float* x, float* y, int count) {
  for (int i = thread_index(); i < count; i += static_cast<int>(gridDim.x * blockDim.x))
    y[i] += a * x[i];
}
PROGRAM(classic, saxpy) {
  measure([x = random_input<float>(2 * n), y = random_input<float>(2 * n)] {
    saxpy<<<1056, 256>>>(2, x, y, 2 * n);
  });
}

__global__ void naive_product(const float* a, const float* b, float* c, int width) {
  const unsigned row = blockIdx.y * blockDim.y + threadIdx.y;
  const unsigned column = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < width; ++k) sum += a[row * width + k] * b[k * width + column];
  c[row * width + column] = sum;
}

__global__ void tiled_product(const float* a, const float* b, float* c, int width) {
  __shared__ float a_tile[16][16];
  __shared__ float b_tile[16][16];
  const unsigned row = blockIdx.y * 16 + threadIdx.y;
  const unsigned column = blockIdx.x * 16 + threadIdx.x;
  float sum = 0;
  for (int start = 0; start < width; start += 16) {
    a_tile[threadIdx.y][threadIdx.x] = a[row * width + start + threadIdx.x];
    b_tile[threadIdx.y][threadIdx.x] = b[(start + threadIdx.y) * width + column];
    __syncthreads();
    for (int k = 0; k < 16; ++k) sum += a_tile[threadIdx.y][k] * b_tile[k][threadIdx.x];
    __syncthreads();
  }
  c[row * width + column] = sum;
}

inline void multiply(void (*kernel)(const float*, const float*, float*, int)) {
  constexpr int width = 384;
  constexpr int size = width * width;
  measure([kernel, a = random_input<float>(size), b = random_input<float>(size),
           c = output<float>(size)] {
    kernel<<<dim3(width / 16, width / 16), dim3(16, 16)>>>(a, b, c, width);
  });
}
PROGRAM(classic, naive_product) { multiply(naive_product); }
PROGRAM(classic, tiled_product) { multiply(tiled_product); }

__global__ void naive_transpose(const float* in, float* out, int width) {
  const unsigned x = blockIdx.x * 32 + threadIdx.x;
  const unsigned y = blockIdx.y * 32 + threadIdx.y;
  for (int j = 0; j < 32; j += 8) out[x * width + y + j] = in[(y + j) * width + x];
}

__global__ void tiled_transpose(const float* in, float* out, int width) {
  __shared__ float tile[32][33];
  for (int j = 0; j < 32; j += 8) {
    tile[threadIdx.y + j][threadIdx.x] =
        in[(blockIdx.y * 32 + threadIdx.y + j) * width + blockIdx.x * 32 + threadIdx.x];
  }
  __syncthreads();
  for (int j = 0; j < 32; j += 8) {
    out[(blockIdx.x * 32 + threadIdx.y + j) * width + blockIdx.y * 32 + threadIdx.x] =
        tile[threadIdx.x][threadIdx.y + j];
  }
}

inline void transpose(void (*kernel)(const float*, float*, int)) {
  measure([kernel, in = random_input<float>(n), out = output<float>(n)] {
    kernel<<<dim3(64, 64), dim3(32, 8)>>>(in, out, 2048);
  });
}
PROGRAM(classic, naive_transpose) { transpose(naive_transpose); }
PROGRAM(classic, tiled_transpose) { transpose(tiled_transpose); }

__global__ void modulo_reduction(const int* in, int* out) {
  __shared__ int partial[256];
  partial[threadIdx.x] = in[thread_index()];
  __syncthreads();
  for (unsigned stride = 1; stride < blockDim.x; stride *= 2) {
    if (threadIdx.x % (2 * stride) == 0) partial[threadIdx.x] += partial[threadIdx.x + stride];
    __syncthreads();
  }
  if (threadIdx.x == 0) out[blockIdx.x] = partial[0];
}

__global__ void tree_reduction(const int* in, int* out) {
  __shared__ int partial[256];
  partial[threadIdx.x] = in[thread_index()];
  __syncthreads();
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
    __syncthreads();
  }
  if (threadIdx.x == 0) out[blockIdx.x] = partial[0];
}

__global__ void shuffle_reduction(const int* in, int* out) {
  int sum = in[thread_index()];
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(~0U, sum, distance);
  if (threadIdx.x % 32 == 0) atomicAdd(&out[blockIdx.x], sum);
}

__global__ void block_scan(const int* in, int* out) {
  __shared__ int sums[256];
  sums[threadIdx.x] = in[thread_index()];
  for (unsigned distance = 1; distance < blockDim.x; distance *= 2) {
    __syncthreads();
    const int before = threadIdx.x >= distance ? sums[threadIdx.x - distance] : 0;
    __syncthreads();
    sums[threadIdx.x] += before;
  }
  out[thread_index()] = sums[threadIdx.x];
}

__global__ void global_histogram(const int* in, int* bins) {
  atomicAdd(&bins[in[thread_index()]], 1);
}

__global__ void shared_histogram(const int* in, int* bins) {
  __shared__ int own[256];
  own[threadIdx.x] = 0;
  __syncthreads();
  for (int i = thread_index(); i < n; i += static_cast<int>(gridDim.x * blockDim.x))
    atomicAdd(&own[in[i]], 1);
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

inline void on_integers(void (*kernel)(const int*, int*), int blocks, unsigned bound = 256) {
  measure([=, in = random_input<int>(n, bound), out = input(std::vector<int>(n))] {
    kernel<<<blocks, 256>>>(in, out);
  });
}
PROGRAM(classic, modulo_reduction) { on_integers(modulo_reduction, n / 512); }
PROGRAM(classic, tree_reduction) { on_integers(tree_reduction, n / 512); }
PROGRAM(classic, shuffle_reduction) { on_integers(shuffle_reduction, n / 256); }
PROGRAM(classic, block_scan) { on_integers(block_scan, n / 512); }
PROGRAM(classic, global_histogram) { on_integers(global_histogram, n / 256); }
PROGRAM(classic, shared_histogram) { on_integers(shared_histogram, 528); }

__global__ void jacobi(const float* in, float* out, int width) {
  const int x = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  const int y = static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y);
  if (x == 0 || y == 0 || x == width - 1 || y == width - 1) return;
  const int i = y * width + x;
  out[i] = 0.25F * (in[i - 1] + in[i + 1] + in[i - width] + in[i + width]);
}
PROGRAM(classic, jacobi) {
  measure([in = random_input<float>(n), out = output<float>(n)] {
    jacobi<<<dim3(128, 128), dim3(16, 16)>>>(in, out, 2048);
  });
}

__global__ void sparse_product(const int* offsets, const int* columns, const float* values,
                               const float* x, float* y) {
  const int row = thread_index();
  float sum = 0;
  for (int i = offsets[row]; i < offsets[row + 1]; ++i) sum += values[i] * x[columns[i]];
  y[row] = sum;
}
PROGRAM(classic, sparse_product) {
  constexpr int rows = n / 16;
  std::mt19937 random(1);
  std::vector<int> starts(rows + 1);
  for (int row = 0; row < rows; ++row)
    starts[row + 1] = starts[row] + 4 + static_cast<int>(random() % 12);
  measure([offsets = input(starts), columns = random_input<int>(n, rows),
           values = random_input<float>(n), x = random_input<float>(rows),
           y = output<float>(rows)] {
    sparse_product<<<rows / 256, 256>>>(offsets, columns, values, x, y);
  });
}
