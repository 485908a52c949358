// reduce_rows against CUB's two routes, on a plain sum of floats. Chapter 08 times the arg-max.

#include <fmt/format.h>
#include <thrust/iterator/discard_iterator.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/version.cuh>
#include <cuda/std/functional>
#include <numeric>
#include <stdexcept>
#include <vector>
#include <warploops/reduce_rows.cuh>
#if CUB_VERSION < 200800
#include <cub/iterator/discard_output_iterator.cuh>
#endif

#include "benchmarks/benchmark.hpp"
#include "problems/ragged/shapes.hpp"

namespace benchmarks {

struct Unchanged {
  __device__ float operator()(float value) const { return value; }
};

namespace {

#if CUB_VERSION >= 200800
using Discard = thrust::discard_iterator<>;
#else  // CUDA 12.8
using Discard = cub::DiscardOutputIterator<>;
#endif

/// Ragged rows on the device, starting `shift` floats into their allocation, and the right sums.
template <class Offset>
struct Input {
  Input(const std::string& shape, int value_count, int shift) : value_count(value_count) {
    ragged::HostRows rows = ragged::generate(shape, value_count, 1);
    // Sums of -1, 0 and 1 are exact in any order, so the check can be exact.
    for (float& value : rows.values) value = std::rint(value);
    row_count = rows.count();
    std::vector<int> row_of_value(value_count);
    for (int row = 0; row < row_count; ++row) {
      const auto first = rows.values.begin() + rows.offsets[row];
      expected.push_back(std::accumulate(first, first + rows.length(row), 0.0F));
      if (rows.length(row) > 0) expected_by_key.push_back(expected.back());
      std::fill_n(row_of_value.begin() + rows.offsets[row], rows.length(row), row);
    }
    rows.values.insert(rows.values.begin(), shift, NAN);
    allocation = gpu::Buffer(rows.values);
    values = allocation.data() + shift;
    offsets = gpu::Buffer(std::vector<Offset>(rows.offsets.begin(), rows.offsets.end()));
    keys = gpu::Buffer(row_of_value);
  }

  int value_count;
  int row_count = 0;
  gpu::Buffer<float> allocation;
  const float* values = nullptr;
  gpu::Buffer<Offset> offsets;
  gpu::Buffer<int> keys;  ///< Each value's row, which reduce-by-key gets for free.
  std::vector<float> expected;
  std::vector<float> expected_by_key;  ///< Reduce-by-key leaves out the empty rows.
};

/// Times `call(scratch, bytes, sums)`, and checks what the last call wrote.
template <class Call>
Figures time_sums(const std::vector<float>& expected, Call call) {
  const gpu::Buffer<float> sums(expected.size());
  const double seconds = median_seconds_with_scratch(
      [&] { sums.poison(); },
      [&](void* scratch, std::size_t& bytes) { return call(scratch, bytes, sums.data()); });
  if (sums.to_host() != expected) throw std::runtime_error("wrong sums");
  return {seconds};
}

template <class Offset>
Figures library(const Input<Offset>& in) {
  return time_sums(in.expected, [&](void* scratch, std::size_t& bytes, float* sums) {
    return warploops::reduce_rows(scratch, bytes, in.values, in.value_count, in.offsets.data(),
                                  in.row_count, sums, Unchanged{}, cuda::std::plus<>{}, 0.0F);
  });
}

template <class Offset>
Figures cub_segmented(const Input<Offset>& in) {
  return time_sums(in.expected, [&](void* scratch, std::size_t& bytes, float* sums) {
    return cub::DeviceSegmentedReduce::Sum(scratch, bytes, in.values, sums, in.row_count,
                                           in.offsets.data(), in.offsets.data() + 1);
  });
}

template <class Offset>
Figures cub_by_key(const Input<Offset>& in) {
  const gpu::Buffer<int> rows_found(1);
  return time_sums(in.expected_by_key, [&](void* scratch, std::size_t& bytes, float* sums) {
    return cub::DeviceReduce::ReduceByKey(scratch, bytes, in.keys.data(), Discard{}, in.values,
                                          sums, rows_found.data(), cuda::std::plus<>{},
                                          in.value_count);
  });
}

template <class Offset>
void add_case(const std::string& shape, int value_count, const std::string& layout, int shift = 0) {
  const std::string name = fmt::format("{}/{}/{}", shape, value_count, layout);
  const auto on_input = [=](Figures (*measure)(const Input<Offset>&)) {
    return [=] { return measure(input_of<Input<Offset>>(name, shape, value_count, shift)); };
  };
  add_row("reduce_rows/" + name, "final", on_input(library<Offset>));
  add_row("cub_segmented/" + name, "peer", on_input(cub_segmented<Offset>));
  add_row("cub_by_key/" + name, "peer", on_input(cub_by_key<Offset>));
}

}  // namespace

void add_rows() {
  for (const int value_count : {1000, 1 << 26}) {
    for (const char* shape : {"equal-100", "0-4", "power-law", "1k-8k", "one-giant"}) {
      add_case<int>(shape, value_count, "aligned");
    }
    add_case<int>("equal-100", value_count, "unaligned", 1);
    add_case<std::int64_t>("equal-100", value_count, "64-bit-offsets");
  }
}

}  // namespace benchmarks
