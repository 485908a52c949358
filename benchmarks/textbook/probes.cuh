#pragma once

// Each of these leans on one part of the card. The estimate's constants come from their times.

#include "classics.cuh"

PROGRAM(probe, atomics_on_1) { on_integers(global_histogram, n / 1024, 1); }
PROGRAM(probe, atomics_on_8) { on_integers(global_histogram, n / 1024, 8); }
PROGRAM(probe, atomics_on_32) { on_integers(global_histogram, n / 1024, 32); }
PROGRAM(probe, atomics_on_128) { on_integers(global_histogram, n / 1024, 128); }
PROGRAM(probe, atomics_on_1024) { on_integers(global_histogram, n / 1024, 1024); }
PROGRAM(probe, atomics_on_4096) { on_integers(global_histogram, n / 1024, 4096); }
PROGRAM(probe, atomics_on_65536) { on_integers(global_histogram, n / 1024, 65536); }
PROGRAM(probe, shared_atomics_on_1) { on_integers(shared_histogram, 528, 1); }
PROGRAM(probe, shared_atomics_on_8) { on_integers(shared_histogram, 528, 8); }

__global__ void count_in_one(const int* in, int* out) { atomicAdd(out, in[thread_index()]); }
PROGRAM(probe, warp_atomics) { on_integers(count_in_one, n / 256); }

__global__ void sum_floats(const int* in, int* out) {
  atomicAdd(reinterpret_cast<float*>(out) + in[thread_index()], 1.0F);
}
PROGRAM(probe, float_atomics_on_1) { on_integers(sum_floats, n / 4096, 1); }
PROGRAM(probe, float_atomics_on_256) { on_integers(sum_floats, n / 1024); }

__global__ void sum_shared_floats(const int* in, int* out) {
  __shared__ float own[256];
  own[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&own[in[thread_index()]], 1.0F);
  __syncthreads();
  out[thread_index()] = __float_as_int(own[threadIdx.x]);
}
PROGRAM(probe, shared_float_atomics_on_4) { on_integers(sum_shared_floats, n / 1024, 4); }
PROGRAM(probe, shared_float_atomics_on_256) { on_integers(sum_shared_floats, n / 256); }

__global__ void gather(const int* in, int* out, const int* order) {
  out[thread_index()] = in[order[thread_index()]];
}
__global__ void scatter(const int* in, int* out, const int* order) {
  out[order[thread_index()]] = in[thread_index()];
}

inline void permute(void (*kernel)(const int*, int*, const int*), int count) {
  measure([=, in = random_input<int>(count), out = output<int>(count), order = permutation(count)] {
    kernel<<<std::min(count, n) / 256, 256>>>(in, out, order);
  });
}
PROGRAM(probe, gather_within_l2) { permute(gather, n / 2); }
PROGRAM(probe, gather_from_memory) { permute(gather, 8 * n); }
PROGRAM(probe, scatter_within_l2) { permute(scatter, n / 2); }
PROGRAM(probe, scatter_to_memory) { permute(scatter, 8 * n); }

template <int stride>
__global__ void load_every(const int* in, int* out) {
  out[thread_index()] = in[thread_index() * stride % n + thread_index() * stride / n];
}
template <int stride>
__global__ void store_every(const int* in, int* out) {
  out[thread_index() * stride % n + thread_index() * stride / n] = in[thread_index()];
}
PROGRAM(probe, load_every_8th) { on_integers(load_every<8>, n / 256); }
PROGRAM(probe, load_every_32nd) { on_integers(load_every<32>, n / 256); }
PROGRAM(probe, store_every_2nd) { on_integers(store_every<2>, n / 256); }
PROGRAM(probe, store_every_8th) { on_integers(store_every<8>, n / 256); }
PROGRAM(probe, store_every_32nd) { on_integers(store_every<32>, n / 256); }

/// Reads a table that fits L1 over and over, with so many words between neighbouring lanes.
template <int stride>
__global__ void reread(const int* in, int* out) {
  int sum = 0;
  for (int i = 0; i < 64; ++i) sum += in[(threadIdx.x % 32 * stride + i * 33 + (sum >> 30)) % 4096];
  out[thread_index()] = sum;
}
PROGRAM(probe, reread_1_line) { on_integers(reread<0>, 2112); }
PROGRAM(probe, reread_2_lines) { on_integers(reread<1>, 2112); }
PROGRAM(probe, reread_32_lines) { on_integers(reread<32>, 2112); }
PROGRAM(probe, reread_32_lines_skewed) { on_integers(reread<33>, 2112); }

template <class T, class Step>
__global__ void repeat(const int* in, int* out, Step step) {
  T value = in[thread_index()] + 1000;
  const T other = in[thread_index() + 1] + 3;
#pragma unroll 4
  for (int i = 0; i < 32; ++i) value = step(value, other + i);
  out[thread_index()] = static_cast<int>(value);
}

#define ARITHMETIC(name, T, expression)                            \
  struct name {                                                    \
    __device__ T operator()(T a, T b) const { return expression; } \
  };                                                               \
  PROGRAM(probe, name) {                                           \
    measure([in = random_input<int>(n), out = output<int>(n)] {    \
      repeat<T><<<4224, 256>>>(in, out, name());                   \
    });                                                            \
  }
ARITHMETIC(remainder_32, int, a % b + 1000)
ARITHMETIC(remainder_unsigned, unsigned, a % b + 1000)
ARITHMETIC(remainder_64, long long, a % b + 1000)
ARITHMETIC(remainder_by_7, int, a % 7 + b)
ARITHMETIC(multiply_64, long long, a* b + 1)
ARITHMETIC(divide_float, float, a / b + 1000)
ARITHMETIC(root_float, float, sqrtf(a) + b)
ARITHMETIC(divide_double, double, a / b + 1000)
ARITHMETIC(root_double, double, sqrt(a) + b)
