#pragma once

#include "problems/feedback/job.cuh"

// The largest of three numbers, by two selects.
namespace max_with_select {

constexpr int block_size = 256;

__global__ void max_with_select_kernel(const float* values, int count, float* results) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;

  const float x = values[i];
  float y = 0;
  for (int repeat = 0; repeat < 256; ++repeat) {
    const float t = fmaf(0.25F, y, x);
    const float a = fmaf(t, t, -0.6F), b = fmaf(0.5F, t, -0.2F), c = fmaf(-0.7F, t, -0.25F);
    const float larger = b > c ? b : c;
    y = a > larger ? a : larger;
  }
  results[i] = y;
}

void launch(const FeedbackJob& job) {
  const int blocks = blocks_for(job.count, block_size);
  max_with_select_kernel<<<blocks, block_size>>>(job.values, job.count, job.results);
}

}  // namespace max_with_select
