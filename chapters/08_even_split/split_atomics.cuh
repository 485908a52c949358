#pragma once

#include <cub/block/block_scan.cuh>

#include "02_2d_grid/packed_key.cuh"
#include "problems/rounds/job.cuh"

// Load balancing inside a block: it lays its loops end to end, and deals the trips out like cards.
// Every lane reports to its trip's owner with an atomic.
namespace split_atomics {

constexpr int block_size = 256;

// A binary search: the first place in `sorted` whose number is above `wanted`, or else `count`.
__device__ int upper_bound(const int* sorted, int count, int wanted) {
  int low = 0;
  for (int high = count; low < high;) {
    const int middle = low + (high - low) / 2;
    if (sorted[middle] <= wanted) low = middle + 1;
    else high = middle;
  }
  return low;
}

__global__ void split_atomics_kernel(
    const unsigned* starts, int count, TripCounts trip_count, unsigned* ends) {
  using Scan = cub::BlockScan<int, block_size>;
  __shared__ Scan::TempStorage scan_memory;
  __shared__ unsigned states[block_size];
  __shared__ int offsets[block_size];
  __shared__ Key winners[block_size];
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned state = index < count ? starts[index] : 0;  // A spare thread stays, to help the others.

  for (int round = 0; round < round_count; ++round) {
    // A prefix sum (scan) of the trip counts lays the block's loops end to end.
    const int trips = index < count ? trip_count(state) : 0;
    int total = 0;
    Scan(scan_memory).ExclusiveSum(trips, offsets[threadIdx.x], total);
    states[threadIdx.x] = state;
    winners[threadIdx.x] = 0;
    __syncthreads();  // Anybody may need any of these.

    for (int trip = threadIdx.x; trip < total; trip += block_size) {
      // The load-balancing search: the owner is the last thread whose loop starts at or before it.
      const int owner = upper_bound(offsets, block_size, trip) - 1;
      const Key key = pack(candidate(states[owner], trip - offsets[owner]));
      atomicMax(&winners[owner], key);
    }
    __syncthreads();  // Every candidate has been reported.
    state = next_state(state, unpack(winners[threadIdx.x]));
  }
  if (index < count) ends[index] = state;
}

void launch(const RoundsJob& job) {
  const int blocks = blocks_for(job.count, block_size);
  split_atomics_kernel<<<blocks, block_size>>>(job.starts, job.count, job.trip_count, job.ends);
}

}  // namespace split_atomics
