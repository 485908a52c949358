#include "problems/feedback/problem.hpp"

namespace feedback {
namespace {

constexpr int block_size = 256;

__global__ void sum_curves(const float* values, int count, float* results) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  float y = 0;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    const float t = fmaf(0.25F, y, values[i]);
    y = fmaf(t, t, -0.6F) + fmaf(0.5F, t, -0.2F) + fmaf(-0.7F, t, -0.25F);
  }
  results[i] = y;
}

}  // namespace

void limit(const FeedbackJob& job) {
  sum_curves<<<blocks_for(job.count, block_size), block_size>>>(job.values, job.count, job.results);
}

}  // namespace feedback
