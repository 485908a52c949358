#pragma once

#include <warploops/solve_lower.cuh>

#include "gpu/scratch.cuh"
#include "problems/stages/job.cuh"

// The library's call. Like CUB's it is made twice: with no memory it only says how much it needs.
namespace solve_lower {

void launch(const SolveJob& job) {
  size_t bytes = 0;
  const auto call = [&](void* memory) {
    return warploops::solve_lower(memory, bytes, job.lower, job.n, job.n, job.b, job.x);
  };
  CUDA_CHECK(call(nullptr));
  CUDA_CHECK(call(scratch<char>(bytes)));
}

}  // namespace solve_lower
