#pragma once

#include <cuda_runtime_api.h>

#include <algorithm>
#include <cmath>

// The value itself.
struct Plain {
  __host__ __device__ float operator()(float x) const { return x; }
};

// Five instructions: a kernel with this score waits for memory. Each multiply-add is an explicit
// fmaf, so the CPU and the GPU round alike and the check can be exact.
struct Cheap {
  __host__ __device__ float operator()(float x) const {
    const float a = fmaf(x, x, -0.6F), b = fmaf(0.5F, x, -0.2F), c = fmaf(-0.7F, x, -0.25F);
#ifdef __CUDA_ARCH__
    return fmaxf(a, fmaxf(b, c));
#else  // The same result. On x86-64, fmaxf is a call into the library.
    return std::max(a, std::max(b, c));
#endif
  }
};

// 133 instructions: a kernel with this score waits for arithmetic.
struct Costly {
  __host__ __device__ float operator()(float x) const {
    float y = x;
    for (int repeat = 0; repeat < 128; ++repeat) y = fmaf(-0.97F, y, x);
    return Cheap{}(y);
  }
};
