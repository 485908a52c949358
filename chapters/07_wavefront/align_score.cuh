#pragma once

#include <warploops/align_score.cuh>

#include "gpu/scratch.cuh"
#include "problems/alignment/job.cuh"

// The library's call. Like CUB's it is made twice: with no memory it only says how much it needs.
namespace align_score {

void launch(const AlignJob& job) {
  size_t bytes = 0;
  const auto call = [&](void* memory) {
    return warploops::align_score(memory, bytes, job.a, job.rows, job.b, job.columns, job.best);
  };
  CUDA_CHECK(call(nullptr));
  CUDA_CHECK(call(scratch<char>(bytes)));
}

}  // namespace align_score
