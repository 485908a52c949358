#include "sim/core/shape.hpp"

#include <algorithm>
#include <bit>

namespace sim::machine {
namespace {

constexpr std::uint32_t bank_bytes = 4;
constexpr std::uint32_t banks = 32;

void find_pattern(Shape& shape) {
  const int first = first_lane(shape.lanes);
  std::int32_t lowest = 0;
  std::int32_t highest = 0;
  std::int32_t all = 0;
  Lanes in_step = 0;
  for (int lane = 0; lane < warp_size; ++lane) {
    const std::int32_t distance = shape.distances[lane];
    lowest = std::min(lowest, distance);
    highest = std::max(highest, distance);
    all |= distance;
    in_step |= distance == (lane - first) * shape.bytes ? lane_bits[lane] : 0;
  }
  shape.lowest = lowest;
  shape.highest = highest;
  shape.is_aligned = (all & (shape.bytes - 1)) == 0;
  const bool has_no_gap = count_lanes(shape.lanes) == 1U + last_lane(shape.lanes) - first;
  shape.pattern = has_no_gap && in_step == shape.lanes ? Shape::consecutive : Shape::scattered;
  if (all == 0) shape.pattern = Shape::same;

  const auto eights_step_by = [&](int step) {
    for (int lane = 0; lane < warp_size; ++lane) {
      if (std::int64_t{shape.distances[lane]} - shape.distances[lane & ~7] !=
          std::int64_t{lane % 8} * step)
        return false;
    }
    return shape.lanes == all_lanes;
  };
  shape.eights = eights_step_by(0)             ? Shape::same
                 : eights_step_by(shape.bytes) ? Shape::consecutive
                                               : Shape::scattered;
}

/// Gathers the lanes' bytes by line.
void find_parts(Shape& shape) {
  constexpr int slot_bits = 9;
  std::array<std::uint8_t, 1 << slot_bits> part_at{};  // A hash table. 0 is empty.
  LinePart* const parts = shape.all_parts.data();
  std::uint32_t count = 0;
  const auto add = [&](std::int64_t position, std::uint64_t bits) {
    const auto line = static_cast<std::int32_t>(position >> line_shift);
    std::size_t slot = (static_cast<std::uint32_t>(line) * 0x9e3779b1U) >> (32 - slot_bits);
    while (part_at[slot] != 0 && parts[part_at[slot] - 1].line != line)
      slot = (slot + 1) % part_at.size();
    if (part_at[slot] == 0) {
      parts[count] = {{}, line, 0, 0, 0};
      part_at[slot] = ++count;
    }
    parts[part_at[slot] - 1].bits.words[(position / bytes_per_word) & 1] |= bits;
  };
  const std::uint32_t bytes = shape.bytes;
  const std::uint64_t bits = UINT64_MAX >> (bytes_per_word - bytes);
  for (const int lane : EachLane(shape.lanes)) {
    const std::int64_t position = std::int64_t{shape.phase} + shape.distances[lane];
    const std::uint64_t first = position & (bytes_per_word - 1);
    add(position - first, bits << first);
    if (first + bytes > bytes_per_word)
      add(position - first + bytes_per_word, bits >> (bytes_per_word - first));
  }
  shape.part_count = static_cast<std::uint8_t>(count);
}

void count_sectors(Shape& shape) {
  // For the two sectors of a word: a bit for each that has any byte.
  const auto sectors_of = [](std::uint64_t bits) {
    return (bits << 32 != 0 ? 1U : 0U) | (bits >> 32 != 0 ? 2U : 0U);
  };
  std::uint32_t sector_count = 0;
  std::uint32_t bytes = 0;
  for (LinePart& part : std::span(shape.all_parts.data(), shape.part_count)) {
    const auto [low, high] = part.bits.words;
    const std::uint32_t sectors = sectors_of(low) | (sectors_of(high) << 2);
    const std::uint32_t count = std::popcount(low) + std::popcount(high);
    part.sectors = static_cast<std::uint8_t>(sectors);
    part.sector_count = static_cast<std::uint8_t>(std::popcount(sectors));
    if (count >= sector_bytes)
      part.whole_sectors = 4 - std::popcount(sectors_of(~low) | (sectors_of(~high) << 2));
    sector_count += std::popcount(sectors);
    bytes += count;
  }
  shape.sector_count = static_cast<std::uint16_t>(sector_count);
  shape.distinct_bytes = static_cast<std::uint16_t>(bytes);
  shape.has_duplicates = bytes != count_lanes(shape.lanes) * shape.bytes;
}

// A line has a word in each bank. So each bank takes as many passes as lines want its word.
void count_passes(Shape& shape) {
  using Words [[gnu::vector_size(banks)]] = std::uint8_t;
  using Pairs [[gnu::vector_size(banks)]] = std::uint64_t;
  constexpr std::uint64_t low_halves = 0x0f0f0f0f0f0f0f0f;
  Words wanted{};
  for (const LinePart& part : shape.parts()) {
    const auto [low, high] = part.bits.words;
    const Pairs halves = {low & low_halves, low & ~low_halves, high & low_halves,
                          high & ~low_halves};
    wanted -= reinterpret_cast<Words>(reinterpret_cast<Words>(halves) != 0);
  }
  std::uint8_t passes = 0;
  std::uint16_t words = 0;
  for (const std::uint8_t lines : std::bit_cast<std::array<std::uint8_t, banks>>(wanted)) {
    passes = std::max(passes, lines);
    words += lines;
  }
  static_assert(banks * bank_bytes == line_bytes);
  shape.passes = passes;
  shape.fewest_passes = static_cast<std::uint8_t>((words + banks - 1) / banks);
}

}  // namespace

const Shape& Shapes::of(const Layout& layout) {
  const auto at = [&](int lane) { return static_cast<std::uint32_t>(layout.distances[lane]); };
  const std::uint64_t hash =
      hash_combine(hash_combine(layout.lanes | (std::uint64_t{at(last_lane(layout.lanes))} << 32),
                                at(1) + (std::uint64_t{at(16)} << 32)),
                   layout.phase + (layout.bytes << 8) + (std::uint64_t{at(2) + at(8)} << 32));
  const Shape& kept = kept_[hash >> (64 - index_bits)];
  return kept.lanes == layout.lanes && kept.bytes == layout.bytes && kept.phase == layout.phase &&
                 kept.distances == layout.distances
             ? kept
             : make(layout, hash);
}

const Shape& Shapes::make(const Layout& layout, std::uint64_t hash) {
  const std::size_t index = hash >> (64 - index_bits);
  const auto mark = static_cast<std::uint32_t>(hash >> 16);
  Shape& shape =
      std::exchange(seen_[index], mark) == mark ? kept_[index] : passing_[made_ % passing_.size()];
  static_cast<Layout&>(shape) = layout;
  shape.serial = ++made_;
  find_pattern(shape);
  find_parts(shape);
  count_sectors(shape);
  count_passes(shape);
  return shape;
}

}  // namespace sim::machine
