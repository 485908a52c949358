#pragma once

#include <cstring>

namespace warploops::detail::rows {

// The ragged-row kernels have blocks 32 threads wide, so threadIdx.x is the lane.
constexpr int warp_size = 32;
constexpr unsigned full_mask = 0xffffffffU;

/// Lane `source`'s copy of `mine`. A type of any size travels as 32-bit words.
template <class T>
__device__ T shuffle(T mine, int source) {
  constexpr int word_count = (sizeof(T) + 3) / 4;
  unsigned words[word_count] = {};
  memcpy(words, &mine, sizeof(T));
#pragma unroll
  for (int i = 0; i < word_count; ++i) words[i] = __shfl_sync(full_mask, words[i], source);
  memcpy(&mine, words, sizeof(T));
  return mine;
}

/// The sum of `mine` over the warp.
__device__ inline int warp_sum(int mine) {
#if __CUDA_ARCH__ >= 800
  return __reduce_add_sync(full_mask, mine);
#else
  for (int step = 1; step < warp_size; step *= 2) mine += __shfl_xor_sync(full_mask, mine, step);
  return mine;
#endif
}

/// Asks for the cache line at `address` to be brought into L2, and does not wait for it.
__device__ inline void prefetch(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(__cvta_generic_to_global(address)));
}

/// `pointer`, with its origin hidden from the compiler, which would otherwise work the address out
/// anew from its parts for every load.
template <class T>
__device__ T* opaque(T* pointer) {
  asm("" : "+l"(pointer));
  return pointer;
}

/// An inclusive scan: combines, in lane order, the values from the start of this lane's segment up
/// to its own. Lane 0 starts a segment, and so does each lane whose bit is set in `head_flags`.
template <class Reduction, class Partial>
__device__ Partial segmented_scan(const Reduction& reduction, Partial partial,
                                  unsigned head_flags) {
  if (head_flags == full_mask) return partial;
  const int lane = threadIdx.x;
  const int lanes_since_start = __clz((head_flags | 1U) << (warp_size - 1 - lane));
#pragma unroll
  for (int step = 1; step < warp_size; step *= 2) {
    const Partial earlier = shuffle(partial, lane - step);
    if (step <= lanes_since_start) partial = reduction.combine(earlier, partial);
  }
  return partial;
}

}  // namespace warploops::detail::rows
