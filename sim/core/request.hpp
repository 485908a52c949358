#pragma once

#include <cstddef>
#include <cstdint>

#include "sim/core/access.hpp"
#include "sim/core/lanes.hpp"
#include "sim/core/memory.hpp"

namespace sim::machine {

/// The part of one warp's access that falls in one segment. This is all that the probes see of
/// a load, a store or an atomic.
struct Request {
  enum Pattern : std::uint8_t {
    scattered,
    consecutive,  ///< Neighbouring lanes, on neighbouring addresses.
    same,         ///< All lanes on one address.
  };
  const Access* access = nullptr;

  bool in_library = false;  ///< Made by CUB, Thrust or cooperative groups.
  bool is_first = true;     ///< Of its instruction's requests to global memory.
  Segment* segment = nullptr;
  Lanes lanes = 0;
  std::uint32_t bytes = 0;  ///< Per lane.
  Pattern pattern = scattered;
  const WideRow* addresses = nullptr;

  std::uint64_t offset(int lane) const { return (*addresses)[lane] - segment->base; }
  std::byte* data(int lane) const { return segment->data + offset(lane); }
  Address physical_address(int lane) const { return segment->physical_base + offset(lane); }
  /// Lanes that between them touch every address that the request does.
  Lanes representatives() const { return pattern == same ? lane_bit(first_lane(lanes)) : lanes; }
};

}  // namespace sim::machine
