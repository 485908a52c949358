#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>

#include "sim/core/lanes.hpp"
#include "sim/core/storage.hpp"

namespace sim::machine {

/// An entry of a vector clock: which of one warp's accesses happen before the clock's owner.
struct WarpEpoch {
  std::uint32_t all_until = 0;   ///< All its accesses before this time.
  std::uint32_t some_until = 0;  ///< Those of `some` before this time.
  Lanes some = 0;

  bool covers(int lane, std::uint32_t time) const {
    return time < all_until || (time < some_until && has_lane(some, lane));
  }
  bool operator==(const WarpEpoch&) const = default;
};

/// A vector clock: a `WarpEpoch` for each warp of the grid. Where each block waits for the one
/// before, every clock covers all earlier blocks, so plain vectors would cost the square of the
/// grid. This is a persistent tree: a copy shares all but the branches in which it differs.
class VectorClock {
 public:
  /// A clock with entries for the warps from `first` on, in a grid of `warps`.
  static VectorClock from(Quota& quota, std::uint64_t warps, std::uint32_t first,
                          std::span<const WarpEpoch> epochs);

  bool empty() const { return root_ == nullptr; }
  /// Whether one is a copy of the other.
  bool operator==(const VectorClock&) const = default;
  WarpEpoch epoch_of(std::uint32_t warp) const;

  /// Takes the later of the two entries for each warp.
  void join(const VectorClock& other) {
    if (!other.empty() && other.root_ != root_) root_ = join_trees(root_, other.root_);
  }

 private:
  struct Node;
  using Tree = std::shared_ptr<const Node>;

  static Tree build(Quota& quota, int shift, std::uint64_t origin, std::uint32_t first,
                    std::span<const WarpEpoch> epochs);
  static Tree join_trees(const Tree& a, const Tree& b);

  Tree root_;
};

}  // namespace sim::machine
