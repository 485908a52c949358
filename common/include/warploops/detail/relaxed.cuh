#pragma once

// Blocks hand over values in single words of global memory. A word is zero until it is published,
// so the value is its own "ready" flag, as in the status words of a decoupled look-back scan. No
// other memory has to be ordered with it, so relaxed atomic accesses are enough. A separate flag
// would cost a memory fence and a second trip to L2.
//
// The accesses are those of cuda::atomic_ref, in PTX because <cuda/atomic> is slow to compile.

namespace warploops::detail {

/// Publishes `word`, which must not be zero.
__device__ inline void store_relaxed(unsigned* address, unsigned word) {
  asm volatile("st.relaxed.gpu.u32 [%0], %1;" : : "l"(address), "r"(word) : "memory");
}

/// Polls once: zero means "not yet".
__device__ inline unsigned load_relaxed(const unsigned* address) {
  unsigned word = 0;
  asm volatile("ld.relaxed.gpu.u32 %0, [%1];" : "=r"(word) : "l"(address) : "memory");
  return word;
}

/// Publishes a 64-bit word, which has room for a value and a tag that says whose it is.
__device__ inline void store_relaxed(unsigned long long* address, unsigned long long word) {
  asm volatile("st.relaxed.gpu.u64 [%0], %1;" : : "l"(address), "l"(word) : "memory");
}

/// Polls a 64-bit word once.
__device__ inline unsigned long long load_relaxed(const unsigned long long* address) {
  unsigned long long word = 0;
  asm volatile("ld.relaxed.gpu.u64 %0, [%1];" : "=l"(word) : "l"(address) : "memory");
  return word;
}

/// Any float as a word that is not zero: its bits, inverted. Only one NaN has all bits set, and it
/// travels as another NaN.
__device__ inline unsigned float_to_word(float value) { return max(~__float_as_uint(value), 1U); }

/// The float that `word` carries.
__device__ inline float word_to_float(unsigned word) { return __uint_as_float(~word); }

}  // namespace warploops::detail
