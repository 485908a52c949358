#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <vector>

#include "sim/core/request.hpp"

namespace sim::machine {

/// What one run of a launch touched in global memory, and what it overwrote. The first tells
/// whether launches on different streams collide. The second lets a launch be run again.
class Trail {
 public:
  /// A rerun has to be undone, however much it writes. Its budget keeps that in bounds.
  Trail(Quota& quota, bool is_rerun) : quota_(quota), is_rerun_(is_rerun) {}

  /// Call these before the data moves, for a segment that the host can see.
  void note(const Request& request);
  void note(Segment& segment, Footprint::Use use, std::uint64_t offset, std::uint64_t bytes);

  /// Ends the run. The segments are then ready for another trail.
  Footprint finish();

  /// The run has done something that `swap` cannot undo, or has written too much.
  void give_up() { can_undo_ = false; }
  bool can_undo() const { return can_undo_; }
  /// Puts memory back as it was before the run. Once more, and it is as the run left it.
  void swap();

 private:
  /// The bytes that one word of a byte set stands for.
  struct Overwritten {
    Segment* segment;
    std::uint64_t word;
    std::uint64_t marks;
    std::array<std::byte, bytes_per_word> bytes;
  };

  void add(Segment& segment, Footprint::Use use, std::uint64_t word, std::uint64_t bits);
  void first_touch(Segment& segment, Footprint::Use use, std::uint64_t word);
  void prepare(Segment& segment, Footprint::Use use);

  Quota& quota_;
  bool is_rerun_;
  std::vector<Segment*> segments_;
  std::deque<Overwritten> overwritten_;
  bool can_undo_ = true;
};

}  // namespace sim::machine
