#pragma once

// The estimate is judged on these. Their times on the card had no part in setting it.

#include "classics.cuh"

__global__ void to_grey(const unsigned char* rgb, unsigned char* grey) {
  const unsigned char* pixel = rgb + 3 * thread_index();
  grey[thread_index()] =
      static_cast<unsigned char>(0.21F * pixel[0] + 0.72F * pixel[1] + 0.07F * pixel[2]);
}
PROGRAM(held_out, to_grey) {
  measure([rgb = random_input<unsigned char>(3 * n), grey = output<unsigned char>(n)] {
    to_grey<<<n / 256, 256>>>(rgb, grey);
  });
}

__global__ void box_blur(const unsigned char* in, unsigned char* out, int width) {
  const int x = static_cast<int>(blockIdx.x * 16 + threadIdx.x);
  const int y = static_cast<int>(blockIdx.y * 16 + threadIdx.y);
  int sum = 0;
  int count = 0;
  for (int row = y - 2; row <= y + 2; ++row) {
    for (int column = x - 2; column <= x + 2; ++column) {
      if (row < 0 || row >= width || column < 0 || column >= width) continue;
      sum += in[row * width + column];
      ++count;
    }
  }
  out[y * width + x] = static_cast<unsigned char>(sum / count);
}
PROGRAM(held_out, box_blur) {
  measure([in = random_input<unsigned char>(n), out = output<unsigned char>(n)] {
    box_blur<<<dim3(64, 64), dim3(16, 16)>>>(in, out, 1024);
  });
}

__constant__ float taps[17];
__global__ void convolve(const float* in, float* out) {
  __shared__ float window[256 + 16];
  window[threadIdx.x] = in[thread_index()];
  if (threadIdx.x < 16) window[256 + threadIdx.x] = in[thread_index() + 256];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 17; ++k) sum += taps[k] * window[threadIdx.x + k];
  out[thread_index()] = sum;
}

__global__ void softmax_rows(const float* in, float* out) {
  const float* row = in + thread_index() * 64;
  float top = row[0];
  float total = 0;
  for (int k = 1; k < 64; ++k) top = fmaxf(top, row[k]);
  for (int k = 0; k < 64; ++k) total += expf(row[k] - top);
  for (int k = 0; k < 64; ++k) out[thread_index() * 64 + k] = expf(row[k] - top) / total;
}

__global__ void price_options(const float* in, float* out) {
  const float stock = in[thread_index()] + 5;
  const float years = 0.25F + stock / 50;
  const float spread = 0.3F * sqrtf(years);
  const float d = (logf(stock / 40) + 0.065F * years) / spread;
  out[thread_index()] = stock * normcdff(d) - 40 * expf(-0.02F * years) * normcdff(d - spread);
}

__global__ void bitonic_sort(const float* in, float* out) {
  __shared__ float keys[256];
  const unsigned i = threadIdx.x;
  keys[i] = in[thread_index()];
  for (unsigned size = 2; size <= 256; size *= 2) {
    for (unsigned distance = size / 2; distance > 0; distance /= 2) {
      __syncthreads();
      const unsigned other = i ^ distance;
      if (other < i) continue;
      const float mine = keys[i];
      const float theirs = keys[other];
      if ((mine > theirs) != ((i & size) == 0)) continue;
      keys[i] = theirs;
      keys[other] = mine;
    }
  }
  __syncthreads();
  out[thread_index()] = keys[i];
}

__global__ void reverse_bits(const float* in, float* out) {
  out[__brev(thread_index()) >> 10] = in[thread_index()];
}

__global__ void mandelbrot(const float* /*in*/, float* out) {
  const float re = static_cast<float>(thread_index() % 512) / 200 - 2;
  const float im = static_cast<float>(thread_index() >> 9) / 200 - 1.28F;
  float x = 0;
  float y = 0;
  int steps = 0;
  for (; steps < 256 && x * x + y * y < 4; ++steps) {
    const float next = x * x - y * y + re;
    y = 2 * x * y + im;
    x = next;
  }
  out[thread_index()] = static_cast<float>(steps);
}

__global__ void matrix_times_vector(const float* in, float* out) {
  float sum = 0;
  for (int k = 0; k < 512; ++k) sum += in[thread_index() * 512 + k] * in[k];
  out[thread_index()] = sum;
}

__global__ void attract(const float* in, float* out) {
  const auto* bodies = reinterpret_cast<const float4*>(in);
  const float4 own = bodies[thread_index()];
  float pull = 0;
  for (int k = 0; k < 256; ++k) {
    const float4 other = bodies[k];
    const float3 apart = {other.x - own.x, other.y - own.y, other.z - own.z};
    const float inverse = rsqrtf(apart.x * apart.x + apart.y * apart.y + apart.z * apart.z + 0.1F);
    pull += apart.x * other.w * inverse * inverse * inverse;
  }
  out[thread_index()] = pull;
}

__global__ void conflicted_transpose(const float* in, float* out) {
  __shared__ float tile[32][32];
  const unsigned lane = threadIdx.x % 32;
  for (unsigned row = threadIdx.x / 32; row < 32; row += 8)
    tile[row][lane] = in[blockIdx.x * 1024 + row * 32 + lane];
  __syncthreads();
  for (unsigned row = threadIdx.x / 32; row < 32; row += 8)
    out[blockIdx.x * 1024 + row * 32 + lane] = tile[lane][row];
}

inline void on_floats(void (*kernel)(const float*, float*), int threads) {
  measure([=, in = random_input<float>(n + 256), out = output<float>(n)] {
    kernel<<<threads / 256, 256>>>(in, out);
  });
}
PROGRAM(held_out, convolve) { on_floats(convolve, n); }
PROGRAM(held_out, softmax_rows) { on_floats(softmax_rows, n / 64); }
PROGRAM(held_out, price_options) { on_floats(price_options, n / 2); }
PROGRAM(held_out, bitonic_sort) { on_floats(bitonic_sort, n / 8); }
PROGRAM(held_out, reverse_bits) { on_floats(reverse_bits, n); }
PROGRAM(held_out, mandelbrot) { on_floats(mandelbrot, 512 * 512); }
PROGRAM(held_out, matrix_times_vector) { on_floats(matrix_times_vector, n / 512); }
PROGRAM(held_out, attract) { on_floats(attract, n / 64); }
PROGRAM(held_out, conflicted_transpose) { on_floats(conflicted_transpose, n / 4); }

__global__ void count_letters(const int* in, int* bins) {
  const int letter = in[thread_index()] - 'a';
  if (letter >= 0 && letter < 26) atomicAdd(&bins[letter / 4], 1);
}

__global__ void keep_odd(const int* in, int* out) {
  const int value = in[thread_index()];
  if (value % 2 == 1) out[1 + atomicAdd(out, 1) % (n - 1)] = value;
}

__global__ void greatest_divisor(const int* in, int* out) {
  int a = in[2 * thread_index()];
  for (int b = in [2 * thread_index() + 1]; b != 0;) {
    const int rest = a % b;
    a = b;
    b = rest;
  }
  out[thread_index()] = a;
}

__global__ void binary_search(const int* in, int* out) {
  int low = 0;
  for (int half = n / 2; half > 0; half /= 2) {
    if (low + half + in[low + half] % 2 <= in[thread_index()]) low += half;
  }
  out[thread_index()] = low;
}

__global__ void count_degrees(const int* in, int* degrees) {
  atomicAdd(&degrees[in[thread_index()] * in[thread_index()] / 2000], 1);
}

PROGRAM(held_out, count_letters) { on_integers(count_letters, n / 256, 128); }
PROGRAM(held_out, keep_odd) { on_integers(keep_odd, n / 256); }
PROGRAM(held_out, greatest_divisor) { on_integers(greatest_divisor, n / 1024, 1 << 30); }
PROGRAM(held_out, binary_search) { on_integers(binary_search, n / 2048, n); }
PROGRAM(held_out, count_degrees) { on_integers(count_degrees, n / 512, 1000); }

struct Particle {
  double position[3];
  double velocity[3];
};
__global__ void move_particles(Particle* particles) {
  Particle& own = particles[thread_index()];
  for (int axis = 0; axis < 3; ++axis) own.position[axis] += 0.01 * own.velocity[axis];
}
PROGRAM(held_out, move_particles) {
  measure([particles = input(std::vector<Particle>(n / 4))] {
    move_particles<<<n / 1024, 256>>>(particles);
  });
}
