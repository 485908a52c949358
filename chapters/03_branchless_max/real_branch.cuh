#pragma once

#include "problems/feedback/job.cuh"

// Warp divergence. Each arm of the `if` is a whole loop, far too long to become a select, and
// threads change arms every `Run`. A warp with lanes in both arms runs one and then the other.
namespace real_branch {

constexpr int block_size = 256;

template <int Run>
__global__ void real_branch_kernel(const float* values, int count, float* results) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;

  const float x = values[i];
  float y = 0;
  // One result, written in two ways, so that the compiler cannot merge the arms.
  if (i / Run % 2 == 0) {
    for (int repeat = 0; repeat < 256; ++repeat) {
      const float t = fmaf(0.25F, y, x);
      const float a = fmaf(t, t, -0.6F), b = fmaf(0.5F, t, -0.2F), c = fmaf(-0.7F, t, -0.25F);
      const float larger = b > c ? b : c;
      y = a > larger ? a : larger;
    }
  } else {
    for (int repeat = 0; repeat < 256; ++repeat) {
      const float t = fmaf(0.25F, y, x);
      const float a = fmaf(t, t, -0.6F), b = fmaf(0.5F, t, -0.2F), c = fmaf(-0.7F, t, -0.25F);
      y = fmaxf(a, fmaxf(b, c));
    }
  }
  results[i] = y;
}

template <int Run>
void launch(const FeedbackJob& job) {
  const int blocks = blocks_for(job.count, block_size);
  real_branch_kernel<Run><<<blocks, block_size>>>(job.values, job.count, job.results);
}

}  // namespace real_branch
