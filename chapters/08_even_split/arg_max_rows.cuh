#pragma once

#include <warploops/arg_max_rows.cuh>

#include "gpu/scratch.cuh"
#include "problems/ragged/job.cuh"

// The library's call. Like CUB's it is made twice: with no memory it only says how much it needs.
namespace arg_max_rows {

template <class Score>
void launch(const RaggedJob& job, Score score) {
  auto* best = reinterpret_cast<warploops::Best*>(job.best);  // The same two members.
  size_t bytes = 0;
  const auto call = [&](void* memory) {
    return warploops::arg_max_rows(
        memory, bytes, job.values, job.value_count, job.offsets, job.rows, best, score);
  };
  CUDA_CHECK(call(nullptr));
  CUDA_CHECK(call(scratch<char>(bytes)));
}

}  // namespace arg_max_rows
