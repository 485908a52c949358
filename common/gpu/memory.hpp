#pragma once

#include <cstddef>

#include "gpu/check.hpp"

/// cudaMemcpy and cudaMemset in elements, checked. With no elements, the pointers may be null.
namespace gpu {

/// Queues a copy into device memory, from the device's or the host's.
template <class T>
void copy(T* to, const T* from, std::size_t count) {
  if (count > 0) check(cudaMemcpyAsync(to, from, count * sizeof(T), cudaMemcpyDefault));
}

/// Queues setting every byte of `count` elements.
template <class T>
void fill_bytes(T* array, std::size_t count, int byte) {
  if (count > 0) check(cudaMemsetAsync(array, byte, count * sizeof(T)));
}

/// Fills an array with bytes that are no kernel's answer, so that a missing store shows.
/// As a float they read 3.4e38, as an int 2,139,062,143.
template <class T>
void poison(T* array, std::size_t count) {
  fill_bytes(array, count, 0x7f);
}

}  // namespace gpu
