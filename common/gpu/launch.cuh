#pragma once

#include <cuda_runtime_api.h>

#include <stdexcept>

// Every CUDA call returns a status. CUDA_CHECK stops at one that failed, and names it.
#define CUDA_CHECK(call) check_status(call, #call)
inline void check_status(cudaError_t status, const char* call) {
  if (status) throw std::runtime_error(std::string(call) + ": " + cudaGetErrorString(status));
}

// How many blocks of `size` cover `n` things. At least one: a launch of no blocks is an error.
constexpr int blocks_for(long long n, int size) { return n > 0 ? (n + size - 1) / size : 1; }
