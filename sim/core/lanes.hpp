#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace sim::machine {

constexpr int warp_size = 32;

/// A set of a warp's lanes: bit i stands for lane i.
using Lanes = std::uint32_t;
constexpr Lanes all_lanes = 0xffffffff;

constexpr Lanes lane_bit(int lane) { return Lanes{1} << lane; }
constexpr bool has_lane(Lanes lanes, int lane) { return (lanes & lane_bit(lane)) != 0; }
/// These two need a set that is not empty.
constexpr int first_lane(Lanes lanes) { return __builtin_ctz(lanes); }
constexpr int last_lane(Lanes lanes) { return warp_size - 1 - __builtin_clz(lanes); }
constexpr std::uint32_t count_lanes(Lanes lanes) {
  return lanes == all_lanes ? warp_size : std::popcount(lanes);
}

/// The members of a set, lowest first: `for (const int lane : EachLane(lanes))`.
class EachLane {
 public:
  explicit EachLane(Lanes lanes) : rest_(lanes) {}
  EachLane begin() const { return *this; }
  static EachLane end() { return EachLane(0); }
  int operator*() const { return first_lane(rest_); }
  void operator++() { rest_ &= rest_ - 1; }
  bool operator==(const EachLane&) const = default;

 private:
  Lanes rest_;
};

/// One register of a warp: a value for each lane. Anything under 64 bits is kept in 32, and a
/// predicate is 0 or 1.
template <class T>
using Row = std::array<T, warp_size>;
using NarrowRow = Row<std::uint32_t>;
using WideRow = Row<std::uint64_t>;

/// `lane_bit` as a table. Unlike a shift by the lane, every processor can vectorise it.
inline constexpr Row<Lanes> lane_bits = [] {
  Row<Lanes> bits{};
  for (int lane = 0; lane < warp_size; ++lane) bits[lane] = lane_bit(lane);
  return bits;
}();

/// The lanes in which a predicate holds.
inline Lanes lanes_where(const NarrowRow& predicate) {
  Lanes lanes = 0;
#pragma GCC unroll 8
  for (int lane = 0; lane < warp_size; ++lane) lanes |= (0 - predicate[lane]) & lane_bits[lane];
  return lanes;
}

/// Copies the given lanes and leaves the others alone.
template <class T>
[[gnu::always_inline]] inline void assign(Row<T>& to, const Row<T>& from, Lanes lanes) {
  if (lanes == all_lanes) {
    for (int lane = 0; lane < warp_size; ++lane) to[lane] = from[lane];
    return;
  }
  for (int lane = 0; lane < warp_size; ++lane) {
    const T taken = (lanes & lane_bits[lane]) != 0 ? ~T{0} : 0;
    to[lane] = (from[lane] & taken) | (to[lane] & ~taken);
  }
}

/// Mixes a value into a hash.
constexpr std::uint64_t hash_combine(std::uint64_t hash, std::uint64_t value) {
  return (std::rotl(hash, 23) ^ value) * 0x9e3779b97f4a7c15;
}

}  // namespace sim::machine
