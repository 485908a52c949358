#pragma once

#include <cub/block/block_scan.cuh>

#include "problems/rounds/job.cuh"

// The threads of a block trade states before each round, so that a warp's loops are alike. The
// states live in shared memory, where any thread can play any of them.
namespace sort_each_round {

constexpr int block_size = 256;

__global__ void sort_each_round_kernel(
    const unsigned* starts, int count, TripCounts trip_count, unsigned* ends) {
  using Scan = cub::BlockScan<int, block_size>;
  __shared__ Scan::TempStorage scan_memory;
  __shared__ int bins[block_size];  // One for each key.
  __shared__ int order[block_size];
  __shared__ unsigned states[block_size];
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  states[threadIdx.x] = index < count ? starts[index] : 0;  // A spare thread plays a dummy.

  for (int round = 0; round < round_count; ++round) {
    // A counting sort of the block's threads, longest loop first. Very long loops share a key.
    const int key = block_size - 1 - min(trip_count(states[threadIdx.x]), block_size - 1);
    bins[threadIdx.x] = 0;
    __syncthreads();                            // All bins are empty.
    const int rank = atomicAdd(&bins[key], 1);  // This thread's place among those with its key.
    __syncthreads();  // All are counted. A prefix sum (scan) turns the counts into starting places.
    Scan(scan_memory).ExclusiveSum(bins[threadIdx.x], bins[threadIdx.x]);
    __syncthreads();  // All starts are known.
    order[bins[key] + rank] = threadIdx.x;
    __syncthreads();  // The order is complete.

    const int owner = order[threadIdx.x];
    const unsigned state = states[owner];
    const int trips = trip_count(state);
    Best winner = {-INFINITY, -1};
    for (int i = 0; i < trips; ++i) winner = arg_max(winner, candidate(state, i));
    states[owner] = next_state(state, winner);
    __syncthreads();  // Each state is back before its owner reads it.
  }
  if (index < count) ends[index] = states[threadIdx.x];
}

void launch(const RoundsJob& job) {
  const int blocks = blocks_for(job.count, block_size);
  sort_each_round_kernel<<<blocks, block_size>>>(job.starts, job.count, job.trip_count, job.ends);
}

}  // namespace sort_each_round
