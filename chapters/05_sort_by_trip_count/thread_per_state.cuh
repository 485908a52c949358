#pragma once

#include "problems/rounds/job.cuh"

// A thread per state. It works out its trip count anew in each round, and in each round a warp
// waits for its longest loop.
namespace thread_per_state {

constexpr int block_size = 256;

__global__ void thread_per_state_kernel(
    const unsigned* starts, int count, TripCounts trip_count, unsigned* ends) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count) return;

  unsigned state = starts[index];
  for (int round = 0; round < round_count; ++round) {
    const int trips = trip_count(state);
    Best winner = {-INFINITY, -1};
    for (int i = 0; i < trips; ++i) winner = arg_max(winner, candidate(state, i));
    state = next_state(state, winner);
  }
  ends[index] = state;
}

void launch(const RoundsJob& job) {
  const int blocks = blocks_for(job.count, block_size);
  thread_per_state_kernel<<<blocks, block_size>>>(job.starts, job.count, job.trip_count, job.ends);
}

}  // namespace thread_per_state
