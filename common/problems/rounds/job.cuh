#pragma once

#include "gpu/launch.cuh"
#include "problems/ragged/arg_max.cuh"
#include "problems/ragged/scores.cuh"
#include "problems/random_bits.cuh"

constexpr int round_count = 4;

// How many candidates a state has: `low` to `high`, but `rare` for one state in 32 unless it is -1.
struct TripCounts {
  int low, high, rare;

  __host__ __device__ int operator()(unsigned state) const {
    const bool is_rare = rare >= 0 && random_bits(~state, 0) % 32 == 0;
    return is_rare ? rare : as_between(low, high, random_bits(~state, 1));
  }
};

// One trip of the inner loop: a costly score, worked out from the state alone.
__host__ __device__ inline Best candidate(unsigned state, int i) {
  return {Costly{}(as_value(random_bits(state, i))), i};
}

// The next state depends on who won, so no round can start early.
__host__ __device__ inline unsigned next_state(unsigned state, Best winner) {
  return scramble(state + 2 + winner.position);
}

// The task: take each start through the rounds, and write where it ends. A round finds the best of
// the state's candidates, and goes on to the next state. The arrays are in device memory.
struct RoundsJob {
  const unsigned* starts;
  int count;
  TripCounts trip_count;
  unsigned* ends;
};
