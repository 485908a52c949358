#pragma once

#include <cuda_runtime_api.h>

// Mixes the bits of a word: the finaliser of Austin Appleby's MurmurHash3.
__host__ __device__ inline unsigned scramble(unsigned bits) {
  bits = (bits ^ (bits >> 16)) * 0x85ebca6bU;
  bits = (bits ^ (bits >> 13)) * 0xc2b2ae35U;
  return bits ^ (bits >> 16);
}

// Random numbers that are looked up by index instead of drawn in turn, so any thread can have any.
__host__ __device__ inline unsigned random_bits(unsigned seed, unsigned index) {
  const unsigned step = 0x9e3779b9U;  // 2^32 over the golden ratio.
  return scramble(scramble(seed + step) + index * step);
}

// Random bits as a number from `low` to `high`, both included.
__host__ __device__ inline int as_between(int low, int high, unsigned bits) {
  return low + static_cast<int>(bits * (high - low + 1ULL) >> 32);
}

// Random bits as a float from -1 up to 1. Exact, so the CPU and the GPU agree.
__host__ __device__ inline float as_value(unsigned bits) {
  return static_cast<float>(static_cast<int>(bits) >> 8) * 0x1p-23F;
}
