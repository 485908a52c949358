#pragma once

#include <cstdint>

#include "sim/core/access.hpp"
#include "sim/core/storage.hpp"

// Shadow memory: what the race check remembers about the bytes of a segment.
namespace sim::machine {

/// One access.
struct AccessRecord {
  std::uint32_t thread;  ///< Counted through the whole grid, in whole warps.
  std::uint32_t time;    ///< By the logical clock that every synchronisation advances.
  std::uint32_t about;   ///< The rest, in one word so that a record is quick to copy.

  static constexpr std::uint32_t wrote = 4;
  /// Of a cell's write. Other threads wrote this same value; or they updated it atomically before.
  static constexpr std::uint32_t agreed = 8;
  static constexpr std::uint32_t crowded = 16;

  static std::uint32_t describe(const Access& access, Scope scope) {
    return (access.id << 5) | static_cast<std::uint32_t>(scope);
  }
  std::uint32_t access() const { return about >> 5; }
  Scope scope() const { return static_cast<Scope>(about & 3); }
  bool has(std::uint32_t flag) const { return (about & flag) != 0; }
};

/// The accesses to a cell other than its write: reads, and writes that did not race with that one.
/// Barriers order whole warps and blocks, so the two that lie farthest apart stand for them all.
struct Others {
  AccessRecord oldest;
  AccessRecord latest;
};

/// The latest accesses to each cell of a segment. A cell is as large as the smallest access so far.
struct ShadowMemory {
  int cell_shift = 5;
  Storage<AccessRecord> writes;
  Storage<Others> others;
  std::uint32_t last_write = 0;  ///< The time of the latest of all.
  std::uint32_t last_other = 0;
  /// No byte outside these offsets has a record. Only the cells between are charged for.
  std::uint64_t begin = UINT64_MAX;
  std::uint64_t end = 0;
  Charge charge;
};

}  // namespace sim::machine
