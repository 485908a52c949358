#include "sim/probes/vector_clock.hpp"

#include <algorithm>

namespace sim::machine {
namespace {

constexpr int level_bits = 3;
constexpr std::uint32_t fan_out = 1 << level_bits;

/// Two different sets of lanes become their union at the later time. That may hide a race within
/// the warp's lanes, but never invents one.
WarpEpoch later_of(const WarpEpoch& a, const WarpEpoch& b) {
  WarpEpoch epoch{std::max(a.all_until, b.all_until)};
  for (const WarpEpoch& one : {a, b}) {
    if (one.some_until <= epoch.all_until) continue;
    epoch.some_until = std::max(epoch.some_until, one.some_until);
    epoch.some |= one.some;
  }
  return epoch;
}

}  // namespace

struct VectorClock::Node {
  Node(Quota& quota, int shift) : quota(quota), charge(quota, sizeof(Node)), shift(shift) {}

  Quota& quota;
  Charge charge;
  int shift;  ///< Which bits of a warp's number choose the child. 0 for a leaf, which has `epochs`.
  std::array<Tree, fan_out> children;
  std::array<WarpEpoch, fan_out> epochs;
};

VectorClock VectorClock::from(Quota& quota, std::uint64_t warps, std::uint32_t first,
                              std::span<const WarpEpoch> epochs) {
  int shift = 0;
  while ((std::uint64_t{fan_out} << shift) < warps) shift += level_bits;
  VectorClock vector_clock;
  vector_clock.root_ = build(quota, shift, 0, first, epochs);
  return vector_clock;
}

VectorClock::Tree VectorClock::build(Quota& quota, int shift, std::uint64_t origin,
                                     std::uint32_t first, std::span<const WarpEpoch> epochs) {
  auto node = std::make_shared<Node>(quota, shift);
  for (std::uint64_t index = 0; index < fan_out; ++index) {
    const std::uint64_t begin = origin + (index << shift);
    if (begin + (std::uint64_t{1} << shift) <= first || begin >= first + epochs.size()) continue;
    if (shift == 0) {
      node->epochs[index] = epochs[begin - first];
    } else {
      node->children[index] = build(quota, shift - level_bits, begin, first, epochs);
    }
  }
  return node;
}

// Returns one of its arguments whenever that will do, so that trees go on sharing their branches.
VectorClock::Tree VectorClock::join_trees(const Tree& a, const Tree& b) {
  if (!b || a == b) return a;
  if (!a) return b;
  std::array<Tree, fan_out> children;
  std::array<WarpEpoch, fan_out> epochs = a->epochs;
  bool is_a = true;
  bool is_b = true;
  for (std::uint32_t index = 0; index < fan_out; ++index) {
    if (a->shift == 0 && epochs[index] != b->epochs[index]) {
      epochs[index] = later_of(epochs[index], b->epochs[index]);
      is_a = is_a && epochs[index] == a->epochs[index];
      is_b = is_b && epochs[index] == b->epochs[index];
    } else if (a->children[index] != b->children[index]) {
      children[index] = join_trees(a->children[index], b->children[index]);
      is_a = is_a && children[index] == a->children[index];
      is_b = is_b && children[index] == b->children[index];
    }
  }
  if (is_a || is_b) return is_a ? a : b;
  auto node = std::make_shared<Node>(a->quota, a->shift);
  node->epochs = epochs;
  for (std::uint32_t index = 0; index < fan_out; ++index) {
    if (!children[index]) children[index] = a->children[index];
  }
  node->children = std::move(children);
  return node;
}

WarpEpoch VectorClock::epoch_of(std::uint32_t warp) const {
  for (const Node* node = root_.get(); node != nullptr;) {
    const std::uint32_t index = (warp >> node->shift) % fan_out;
    if (node->shift == 0) return node->epochs[index];
    node = node->children[index].get();
  }
  return {};
}

}  // namespace sim::machine
