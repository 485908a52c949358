#pragma once

#include <cstddef>

#include "gpu/check.hpp"

/// Facts about the device in use. All but `free_bytes` are quick enough to ask in a timed call.
namespace gpu {

int multiprocessors();

std::size_t l2_bytes();

/// The device memory that no program has taken.
std::size_t free_bytes();

/// What the compiler made of `kernel`: its shared memory, the architecture it is for, and more.
template <class Kernel>
cudaFuncAttributes attributes_of(Kernel* kernel) {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, reinterpret_cast<const void*>(kernel)));
  return attributes;
}

}  // namespace gpu
