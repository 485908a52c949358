#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "sim/core/access.hpp"
#include "sim/core/storage.hpp"

// Shadow memory: what the checks remember about the bytes of a segment.
namespace sim::machine {

/// Which bytes have ever been written. Until `track` is called, all count as written.
class WrittenBytes {
 public:
  void track(Quota& quota, std::uint64_t bytes) {
    if (marks_.size() == bytes) {
      std::fill_n(marks_.data(), bytes, 0);
    } else {
      marks_ = Storage<std::uint8_t>(quota, bytes);
    }
    missing_ = bytes;
  }

  /// The quick answer, which soon holds for most segments.
  bool all() const { return missing_ == 0; }

  std::uint64_t count(std::uint64_t offset, std::uint64_t bytes) const {
    if (all()) return bytes;
    const std::uint8_t* marks = marks_.data() + offset;
    if (bytes == 4) return marks[0] + marks[1] + marks[2] + marks[3];
    std::uint64_t sum = 0;
    for (std::uint64_t index = 0; index < bytes; ++index) sum += marks[index];
    return sum;
  }

  void mark(std::uint64_t offset, std::uint64_t bytes) {
    const std::uint64_t fresh = bytes - count(offset, bytes);
    if (fresh == 0) return;
    std::memset(marks_.data() + offset, 1, bytes);
    missing_ -= fresh;
  }

  /// Marks the bytes of a copy whose originals were written.
  void mark_like(std::uint64_t offset, const WrittenBytes& from, std::uint64_t from_offset,
                 std::uint64_t bytes) {
    if (from.all()) {
      mark(offset, bytes);
      return;
    }
    for (std::uint64_t index = 0; index < bytes; ++index) {
      if (from.count(from_offset + index, 1) != 0) mark(offset + index, 1);
    }
  }

 private:
  Storage<std::uint8_t> marks_;
  std::uint64_t missing_ = 0;
};

/// One access, as the race check remembers it.
struct AccessRecord {
  std::uint32_t thread;  ///< Counted through the whole grid, in whole warps.
  std::uint32_t time;    ///< By the logical clock that every synchronisation advances.
  std::uint32_t about;   ///< The rest, in one word so that a record is quick to copy.

  /// Other threads wrote this same value: lanes of this warp, or any.
  static constexpr std::uint32_t lanes_agree = 4;
  static constexpr std::uint32_t warps_agree = 8;

  static std::uint32_t describe(std::uint32_t line, Scope scope) {
    return (line << 4) | static_cast<std::uint32_t>(scope);
  }
  std::uint32_t line() const { return about >> 4; }
  Scope scope() const { return static_cast<Scope>(about & 3); }
};

/// Two reads are enough: whoever writes next is the thread of at most one of them.
struct Readers {
  AccessRecord oldest;
  AccessRecord latest;
};

/// The latest accesses to each cell of a segment. A cell is as large as the smallest access so far.
struct ShadowMemory {
  int cell_shift = 5;
  Storage<AccessRecord> writes;
  Storage<Readers> reads;
  std::uint32_t last_write = 0;  ///< The time of the latest of all.
  std::uint32_t last_read = 0;
};

}  // namespace sim::machine
