#pragma once

#include <vector>

#include "gpu/launch.cuh"

// The arrays that `scratch` has allocated, with their bytes, and how many this call has taken.
inline std::vector<std::pair<void*, size_t>> scratch_arrays;
inline size_t scratch_taken = 0;

// Room on the device for n elements, for a launch's own use. It holds garbage. cudaMalloc is slow,
// so only the first call allocates: each later one must ask for the same sizes in the same order.
template <class T>
T* scratch(size_t n) {
  if (scratch_taken == scratch_arrays.size()) scratch_arrays.emplace_back(nullptr, n * sizeof(T));
  auto& [array, bytes] = scratch_arrays[scratch_taken++];
  if (n * sizeof(T) > bytes) throw std::runtime_error("scratch: more than in the first call");
  if (array == nullptr) CUDA_CHECK(cudaMalloc(&array, bytes));
  return static_cast<T*>(array);
}
