#include "sim/probes/knowledge.hpp"

#include <algorithm>

namespace sim::machine {
namespace {

constexpr int level_bits = 3;
constexpr std::uint32_t fan_out = 1 << level_bits;

/// Two different sets of lanes become their union at the later time. That may hide a race within
/// the warp's lanes, but never invents one.
Past later_of(const Past& a, const Past& b) {
  Past past{std::max(a.all_until, b.all_until)};
  for (const Past& one : {a, b}) {
    if (one.some_until <= past.all_until) continue;
    past.some_until = std::max(past.some_until, one.some_until);
    past.some |= one.some;
  }
  return past;
}

}  // namespace

struct Knowledge::Node {
  Node(Meter& meter, int shift) : meter(meter), charge(meter, sizeof(Node)), shift(shift) {}

  Meter& meter;
  Charge charge;
  int shift;  ///< Which bits of a warp's number choose the child. 0 for a leaf, which has `pasts`.
  std::array<Tree, fan_out> children;
  std::array<Past, fan_out> pasts;
};

Knowledge Knowledge::of(Meter& meter, std::uint64_t warps, std::uint32_t first,
                        std::span<const Past> pasts) {
  int shift = 0;
  while ((std::uint64_t{fan_out} << shift) < warps) shift += level_bits;
  Knowledge knowledge;
  knowledge.root_ = build(meter, shift, 0, first, pasts);
  return knowledge;
}

Knowledge::Tree Knowledge::build(Meter& meter, int shift, std::uint64_t origin, std::uint32_t first,
                                 std::span<const Past> pasts) {
  auto node = std::make_shared<Node>(meter, shift);
  for (std::uint64_t index = 0; index < fan_out; ++index) {
    const std::uint64_t begin = origin + (index << shift);
    if (begin + (std::uint64_t{1} << shift) <= first || begin >= first + pasts.size()) continue;
    if (shift == 0) {
      node->pasts[index] = pasts[begin - first];
    } else {
      node->children[index] = build(meter, shift - level_bits, begin, first, pasts);
    }
  }
  return node;
}

// Returns one of its arguments whenever that will do, so that trees go on sharing their branches.
Knowledge::Tree Knowledge::join(const Tree& a, const Tree& b) {
  if (!b || a == b) return a;
  if (!a) return b;
  std::array<Tree, fan_out> children;
  std::array<Past, fan_out> pasts = a->pasts;
  bool is_a = true;
  bool is_b = true;
  for (std::uint32_t index = 0; index < fan_out; ++index) {
    if (a->shift == 0 && pasts[index] != b->pasts[index]) {
      pasts[index] = later_of(pasts[index], b->pasts[index]);
      is_a = is_a && pasts[index] == a->pasts[index];
      is_b = is_b && pasts[index] == b->pasts[index];
    } else if (a->children[index] != b->children[index]) {
      children[index] = join(a->children[index], b->children[index]);
      is_a = is_a && children[index] == a->children[index];
      is_b = is_b && children[index] == b->children[index];
    }
  }
  if (is_a || is_b) return is_a ? a : b;
  auto node = std::make_shared<Node>(a->meter, a->shift);
  node->pasts = pasts;
  for (std::uint32_t index = 0; index < fan_out; ++index) {
    if (!children[index]) children[index] = a->children[index];
  }
  node->children = std::move(children);
  return node;
}

Past Knowledge::past_of(std::uint32_t warp) const {
  for (const Node* node = root_.get(); node != nullptr;) {
    const std::uint32_t index = (warp >> node->shift) % fan_out;
    if (node->shift == 0) return node->pasts[index];
    node = node->children[index].get();
  }
  return {};
}

}  // namespace sim::machine
