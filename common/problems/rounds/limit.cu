#include "problems/rounds/problem.hpp"

namespace rounds {
namespace {

constexpr int block_size = 256;
constexpr int candidates_per_thread = 16;

__global__ void evaluate_candidates(unsigned* sink) {
  const unsigned state = blockIdx.x * blockDim.x + threadIdx.x;
  float best = -INFINITY;
  for (int i = 0; i < candidates_per_thread; ++i) best = fmaxf(best, candidate(state, i).score);
  // Never true, but the compiler cannot know that, so it keeps the arithmetic.
  if (best == INFINITY) *sink = state;
}

}  // namespace

void limit(std::int64_t evaluations, unsigned* sink) {
  const int blocks = blocks_for(evaluations, block_size * candidates_per_thread);
  evaluate_candidates<<<blocks, block_size>>>(sink);
}

}  // namespace rounds
