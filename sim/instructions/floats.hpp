#pragma once

#include <bit>
#include <cmath>
#include <limits>

#include "sim/instructions/each_lane.hpp"

// Hosts disagree on the bits of a NaN, so each result that can be one is made the GPU's.
namespace sim::machine {

constexpr u32 float_nan = 0x7fffffff;
constexpr u64 double_nan = 0xfff8'0000'0000'0000;
constexpr u64 double_quiet_bit = u64{1} << 51;

/// A float NaN has only one form.
template <class... Sources>
float canonical_nan(float result, Sources... /*sources*/) {
  return std::bit_cast<float>(std::isnan(result) ? float_nan : std::bit_cast<u32>(result));
}

/// A double NaN is the last among the sources, made quiet, if there is one.
template <class... Sources>
double canonical_nan(double result, Sources... sources) {
  if (!std::isnan(result)) return result;
  u64 nan = double_nan;
  ((nan = std::isnan(sources) ? std::bit_cast<u64>(sources) | double_quiet_bit : nan), ...);
  return std::bit_cast<double>(nan);
}

/// NaN loses to a number, and -0 is below +0.
template <class T>
T float_minimum(T a, T b) {
  const T smaller = a < b || std::isnan(b) ? a : b;
  return canonical_nan(a == b ? from_bits<T>(to_bits(a) | to_bits(b)) : smaller, a, b);
}

template <class T>
T float_maximum(T a, T b) {
  const T larger = a > b || std::isnan(b) ? a : b;
  return canonical_nan(a == b ? from_bits<T>(to_bits(a) & to_bits(b)) : larger, a, b);
}

inline float flushed(float a) {
  return (to_bits(a) & 0x7f800000) == 0 ? from_bits<float>(to_bits(a) & 0x80000000) : a;
}

/// With `.ftz` the card rounds to 24 bits before it flushes. The host rounds a result just below
/// the smallest normal float to 23, which can carry it up to that float. Twice the result has
/// all 24.
inline float flush_if_tiny(float result, float doubled) {
  constexpr float smallest = std::numeric_limits<float>::min();
  const bool was_carried_up = std::abs(result) == smallest && std::abs(doubled) < 2 * smallest;
  return was_carried_up ? std::copysign(0.0F, result) : result;
}

/// The value of an `f16` or a `bf16`, and the one nearest to a value in the host's rounding mode.
double half_value(u32 bits, bool is_bfloat);
u32 half_bits(double value, bool is_bfloat);

}  // namespace sim::machine
