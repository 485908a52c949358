#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sim/explain/profile.hpp"

namespace sim {

/// One warp's life, cut into columns of equally many instructions. Both lane maps draw this.
struct LaneGrid {
  /// What one lane did during one column.
  struct Cell {
    double busy = 0;      ///< The share of the column's instructions that it took part in.
    std::size_t key = 0;  ///< The line that it spent most of them on: an index into `keys`.
  };

  /// A source line, and the letter that stands for it.
  struct Key {
    char letter = 'A';
    std::string place;  ///< `file:line`, without the folder.
    std::string text;
    double share = 0;  ///< Of the warp's instructions.
    double active_lanes = 0;
  };

  std::vector<std::array<Cell, 32>> columns;
  std::vector<Key> keys;  ///< In the order of the source.
  std::uint64_t instructions = 0;
  std::string caption;  ///< Which warp this is, and how busy its lanes were.
};

/// The recorded warp that idles most, in at most `max_columns` columns. If it ran on more than
/// `max_keys` lines, the least used of them share the last key. Nothing if no warp was recorded.
std::optional<LaneGrid> lane_grid(const KernelProfile& kernel, std::size_t max_columns,
                                  std::size_t max_keys);

}  // namespace sim
