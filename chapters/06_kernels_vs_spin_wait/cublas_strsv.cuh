#pragma once

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <string>

#include "gpu/memory.hpp"
#include "harness/plan.hpp"
#include "problems/stages/job.cuh"
#include "sim/runtime/session.hpp"

#ifdef WARPLOOPS_HAS_CUBLAS
#include <cublas_v2.h>
#endif

// The peer: the same solve in cuBLAS.
namespace cublas_strsv {

#ifdef WARPLOOPS_HAS_CUBLAS
std::string missing() { return sim::simulating() ? "needs a GPU" : ""; }

void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error(cublasGetStatusString(status));
}

// cuBLAS solves in place. Putting b there is a change of layout, so it is outside the time.
harness::Plan prepare(const SolveJob& job) {
  cublasHandle_t raw = nullptr;
  check(cublasCreate(&raw));
  const std::shared_ptr<cublasContext> handle(raw, cublasDestroy);
  const auto solve = [=] {
    check(cublasStrsv(
        handle.get(), CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT, job.n, job.lower,
        std::max(job.n, 1), job.x, 1));
  };
  return {.before = [=] { gpu::copy(job.x, job.b, job.n); }, .call = solve};
}
#else
std::string missing() { return sim::simulating() ? "needs a GPU" : "this build has no cuBLAS"; }

harness::Plan prepare(const SolveJob& /*job*/) { throw std::logic_error(missing()); }
#endif

}  // namespace cublas_strsv
