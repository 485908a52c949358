#pragma once

#include <vector>

#include "gpu/launch.cuh"

// The arrays that `scratch` has allocated, with their bytes, and how many this call has taken.
inline std::vector<std::pair<void*, size_t>> scratch_arrays;
inline size_t scratch_taken = 0;

// Device memory for a launch's own use. It holds garbage. cudaMalloc is too slow to be timed, so
// only the first call allocates, and each later one must ask for the same sizes in the same order.
template <class T>
T* scratch(size_t count) {
  if (scratch_taken == scratch_arrays.size()) {
    auto& [array, bytes] = scratch_arrays.emplace_back(nullptr, count * sizeof(T));
    CUDA_CHECK(cudaMalloc(&array, bytes));
  }
  return static_cast<T*>(scratch_arrays[scratch_taken++].first);
}
