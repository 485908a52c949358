#pragma once

#include <cstdint>
#include <string_view>

#include "sim/core/access.hpp"

namespace sim::machine {

/// How far apart two threads are, if nothing has ordered their accesses.
enum class Distance : std::uint8_t { ordered, lanes, warps, blocks };

/// What mends a race. Where one pair of lines races in several ways, the last of these holds.
enum class Cure : std::uint8_t {
  acquire_after_ticket,
 compare_and_swap,  ///< Only a note: NVIDIA's own programming guide leaves this acquire out.
  syncwarp,
  syncthreads,
  own_place,
  acquire,
  second_launch,
  fences,
  atomic_read,
  atomic_flag,
  atomic_update,
  wider_scope,
};

/// What is known of a race.
struct RaceFacts {
  const Access& write;
  const Access& other;
  bool both_write = false;
  Distance distance = Distance::lanes;
  bool was_released = false;   ///< The later thread read a flag that carried the earlier access.
  bool was_signalled = false;  ///< It read a flag that the other's block had set.
};

Cure cure_for(const RaceFacts& race);

std::string_view advice_for(Cure cure);

/// Whether right programs go without it, so that the race is a note.
constexpr bool is_optional(Cure cure) { return cure <= Cure::compare_and_swap; }

}  // namespace sim::machine
