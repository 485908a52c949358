#pragma once

#include <cublas_v2.h>

#include <cstddef>
#include <stdexcept>
#include <utility>
#include <warploops/solve_lower.cuh>

#include "gpu/buffer.hpp"
#include "gpu/memory.hpp"
#include "library/triangular_systems.hpp"

namespace benchmarks {

/// A triangular system on the device, and the two ways to solve it. Both work in place.
class Solvers {
 public:
  /// The matrix starts `shift` floats into its allocation.
  explicit Solvers(triangular::System system, int shift = 0)
      : system_(std::move(system)),
        allocation_(system_.entries.size() + shift),
        matrix_(allocation_.data() + shift),
        x_(system_.n) {
    gpu::copy(matrix_, system_.entries.data(), system_.entries.size());
  }

  /// Puts b where the next solve expects it.
  void reset() const { gpu::copy(x_.data(), system_.b.data(), system_.b.size()); }

  cudaError_t library(void* scratch, std::size_t& bytes) const {
    return warploops::solve_lower(scratch, bytes, matrix_, system_.n, stride(), x_.data(),
                                  x_.data());
  }

  void cublas() const {
    static cublasHandle_t handle = nullptr;
    if (handle == nullptr) check(cublasCreate(&handle));
    check(cublasStrsv(handle, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT, system_.n,
                      matrix_, stride(), x_.data(), 1));
  }

  /// The backward error of the latest solve, in units of epsilon.
  double error() const { return triangular::backward_error(system_, x_.to_host(), system_.n); }

 private:
  int stride() const { return static_cast<int>(system_.stride); }

  static void check(cublasStatus_t status) {
    if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error(cublasGetStatusString(status));
  }

  triangular::System system_;
  gpu::Buffer<float> allocation_;
  float* matrix_;
  gpu::Buffer<float> x_;
};

}  // namespace benchmarks
