#pragma once

#include <cstdint>
#include <vector>

#include "problems/random_bits.cuh"

namespace problems {

/// The random numbers of one seed. Any number of threads can fill an array from them, and every
/// machine gets the same input from the same seed.
class Random {
 public:
  __host__ __device__ explicit Random(std::uint32_t seed) : seed_(seed) {}

  /// Another sequence, unrelated to this one.
  Random fork(std::uint32_t number) const { return Random(~bits(number)); }

  __host__ __device__ std::uint32_t bits(std::uint32_t index) const {
    return random_bits(seed_, index);
  }

  /// From `low` to `high`, both included.
  __host__ __device__ int between(int low, int high, std::uint32_t index) const {
    return as_between(low, high, bits(index));
  }

  /// From -1 up to, but not including, 1.
  __host__ __device__ float value(std::uint32_t index) const { return as_value(bits(index)); }

  /// value(0) to value(count - 1).
  std::vector<float> values(int count) const;

 private:
  std::uint32_t seed_;
};

}  // namespace problems
