#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>

#include "sim/core/lanes.hpp"
#include "sim/core/storage.hpp"

namespace sim::machine {

/// How much of one warp's past is known to be over.
struct Past {
  std::uint32_t all_until = 0;   ///< All its accesses before this time.
  std::uint32_t some_until = 0;  ///< Those of `some` before this time.
  Lanes some = 0;

  bool covers(int lane, std::uint32_t time) const {
    return time < all_until || (time < some_until && has_lane(some, lane));
  }
  bool operator==(const Past&) const = default;
};

/// A vector clock: a `Past` for each warp of the grid. In a chain of hand-overs each block knows
/// of all those before it, so plain vectors would cost the square of the grid. This is a tree that
/// never changes, and a copy shares all but the branches in which it differs.
class Knowledge {
 public:
  /// Knows of the warps from `first` on, in a grid of `warps`.
  static Knowledge of(Meter& meter, std::uint64_t warps, std::uint32_t first,
                      std::span<const Past> pasts);

  bool empty() const { return root_ == nullptr; }
  /// Whether one is a copy of the other.
  bool operator==(const Knowledge&) const = default;
  Past past_of(std::uint32_t warp) const;

  /// Adds all that the other knows.
  void learn(const Knowledge& other) {
    if (!other.empty() && other.root_ != root_) root_ = join(root_, other.root_);
  }

 private:
  struct Node;
  using Tree = std::shared_ptr<const Node>;

  static Tree build(Meter& meter, int shift, std::uint64_t origin, std::uint32_t first,
                    std::span<const Past> pasts);
  static Tree join(const Tree& a, const Tree& b);

  Tree root_;
};

}  // namespace sim::machine
