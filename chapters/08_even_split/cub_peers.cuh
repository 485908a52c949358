#pragma once

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/version.cuh>
#if CUB_VERSION < 200800
#include <cub/iterator/discard_output_iterator.cuh>
#endif

#include "08_even_split/even_atomics.cuh"
#include "gpu/memory.hpp"
#include "harness/plan.hpp"

// The peers: CUB's two routes, each in its fastest form, on packed keys and under the maximum that
// CUB is tuned for. Only CUB's own call is timed. Getting into and out of its layout is free here.
namespace cub_peers {

#if CUB_VERSION >= 200800
using Maximum = cuda::maximum<>;
using Discard = thrust::discard_iterator<>;
#else  // CUDA 12.8
using Maximum = cub::Max;
using Discard = cub::DiscardOutputIterator<>;
#endif

using even_atomics::upper_bound;

constexpr int block_size = 256;

// A value's key, made as it is read. Its position counts from the start of all values.
template <class Score>
struct KeyOfValue {
  const float* values;
  __device__ Key operator()(int index) const { return pack({Score{}(values[index]), index}); }
};

// Puts each winning key in its row. The rows that get none were set to the identity before.
__global__ void scatter_winners(const int* offsets, int rows, const Key* winners, Best* best) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= rows || winners[index] == 0) return;
  const Best winner = unpack(winners[index]);
  const int row = upper_bound(offsets, rows, winner.position) - 1;
  best[row] = {winner.score, winner.position - offsets[row]};
}

// Times `reduce`, which leaves the winning keys in any of a cleared key per row.
template <class Score, class Reduce>
harness::Plan plan_with_keys(const RaggedJob& job, Reduce reduce) {
  using Counter = thrust::counting_iterator<int>;
  const thrust::transform_iterator<KeyOfValue<Score>, Counter, Key, Key> keys(
      Counter(0), {job.values});
  Key* winners = scratch<Key>(job.rows);
  Key* zeros = scratch<Key>(job.rows);
  gpu::fill_bytes(zeros, job.rows, 0);

  const auto call = [=] {
    size_t bytes = 0;
    CUDA_CHECK(reduce(nullptr, bytes, keys, winners));
    CUDA_CHECK(reduce(scratch<char>(bytes), bytes, keys, winners));
  };
  const auto convert = [=] {
    const int blocks = blocks_for(job.rows, block_size);
    unpack_keys<<<blocks, block_size>>>(zeros, job.rows, job.best);
    scatter_winners<<<blocks, block_size>>>(job.offsets, job.rows, winners, job.best);
  };
  return {.before = [=] { gpu::fill_bytes(winners, job.rows, 0); }, .call = call, .after = convert};
}

// A segmented reduction: a block per row, whatever its length.
template <class Score>
harness::Plan segmented(const RaggedJob& job, Score /*score*/) {
  return plan_with_keys<Score>(job, [=](void* memory, size_t& bytes, auto keys, Key* winners) {
    return cub::DeviceSegmentedReduce::Reduce(
        memory, bytes, keys, winners, job.rows, job.offsets, job.offsets + 1, Maximum{}, Key{0});
  });
}

__global__ void label_values(const int* offsets, int rows, int value_count, int* row_of) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < value_count) row_of[index] = upper_bound(offsets, rows, index) - 1;
}

// Load-balanced, but it has to read a row number beside every value.
template <class Score>
harness::Plan by_key(const RaggedJob& job, Score /*score*/) {
  int* row_of = scratch<int>(job.value_count);
  int* count_found = scratch<int>(1);
  const int blocks = blocks_for(job.value_count, block_size);
  label_values<<<blocks, block_size>>>(job.offsets, job.rows, job.value_count, row_of);

  return plan_with_keys<Score>(job, [=](void* memory, size_t& bytes, auto keys, Key* winners) {
    return cub::DeviceReduce::ReduceByKey(
        memory, bytes, row_of, Discard{}, keys, winners, count_found, Maximum{}, job.value_count);
  });
}

}  // namespace cub_peers
