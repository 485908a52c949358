#pragma once

// Chooses how to cut an alignment's table. Every choice gives the same answer.
//
// Tall tiles spend the fewest instructions on a cell, but their steps take longer and they make
// fewer strips. More sections shorten the critical path, but compute their overlaps twice.

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>

#include <warploops/detail/align_strip.cuh>
#include <warploops/detail/align_table.cuh>

namespace warploops::detail::align {

/// One build of the main kernel.
struct Sweep {
  void (*kernel)(Table);  ///< What to launch.
  int tile_rows;          ///< Rows per thread.
};

/// A build for each of `Rows`.
template <int... Rows>
std::array<Sweep, sizeof...(Rows)> sweeps_with() {
  return {Sweep{sweep_strips<Rows>, Rows}...};
}

/// The builds to choose from: close enough that one of them gives most multiprocessors a strip.
inline auto all_sweeps() { return sweeps_with<4, 6, 8, 12, 16, 20, 24, 32>(); }

/// A way to cut the table; see `Table`.
struct Plan {
  Sweep sweep;                  ///< The kernel.
  int sections;                 ///< Independent runs of rows.
  std::int64_t section_stride;  ///< Rows from one section's start to the next one's.
  std::int64_t half_rows;       ///< Rows in half a section.
  std::int64_t half_strips;     ///< Strips in half a section.
  int blocks;                   ///< Blocks to launch.
};

/// `count / size`, rounded up.
constexpr std::int64_t pieces(std::int64_t count, std::int64_t size) {
  return (count + size - 1) / size;
}

/// The most rows that an alignment with a positive score can span: one for each column, and as
/// many gap letters as a match in every column could pay for. Sections overlap by that much.
constexpr std::int64_t longest_span(std::int64_t rows, std::int64_t columns, int match, int gap) {
  return gap == 0 ? rows : std::min(rows, columns + columns * match / -gap);
}

/// Covers `rows` rows with `sections` sections, neighbours sharing `overlap` rows.
inline Plan cut(Sweep sweep, std::int64_t rows, std::int64_t overlap, int sections,
                int most_blocks) {
  const std::int64_t strip_rows = std::int64_t{sweep.tile_rows} * 32 * compute_warps;
  const std::int64_t stride = pieces(rows - overlap, sections);
  const std::int64_t half_strips = pieces(stride + overlap, 2 * strip_rows);
  const auto blocks =
      static_cast<int>(std::min<std::int64_t>(2 * half_strips * sections, most_blocks));
  return {sweep, sections, stride, half_strips * strip_rows, half_strips, blocks};
}

/// A rough running time in clock cycles, good enough to rank plans.
inline double estimate_cycles(const Plan& plan, std::int64_t columns, int multiprocessors) {
  // A strip takes `lifetime` steps, and starts `delay` steps after the one above.
  const std::int64_t steps = pieces(columns, tile_columns);
  const std::int64_t lifetime = steps + strip_lag;
  const std::int64_t delay = strip_lag + round_steps;

  // Either the critical path through a half's strips sets the time, or the turns that blocks take.
  const std::int64_t halves = 2 * plan.sections;
  const std::int64_t critical_path = (plan.half_strips - 1) * delay + lifetime;
  const std::int64_t turns = (pieces(plan.blocks, halves) - 1) * delay +
                             pieces(halves * plan.half_strips, plan.blocks) * lifetime;

  // Blocks that share a multiprocessor fill each other's idle steps, but hold each other up too.
  const double busy = static_cast<double>(steps + warp_lag) / static_cast<double>(lifetime);
  const auto neighbours = static_cast<double>(pieces(plan.blocks, multiprocessors) - 1);
  const double step_cycles = (23.0 * plan.sweep.tile_rows + 32) * (1 + 1.3 * neighbours * busy);
  return static_cast<double>(std::max(critical_path, turns)) * step_cycles;
}

/// The plan with the lowest estimate. Needs `rows >= overlap >= columns > 0`.
inline Plan choose_plan(std::int64_t rows, std::int64_t columns, std::int64_t overlap,
                        int multiprocessors) {
  // The first bound keeps the work within twice the table, and the borders linear in the input.
  const std::int64_t most_sections = std::min<std::int64_t>(rows / overlap, 2 * multiprocessors);
  Plan best{};
  double best_cycles = std::numeric_limits<double>::infinity();
  for (const Sweep& sweep : all_sweeps()) {
    for (const int most_blocks : {multiprocessors, 3 * multiprocessors}) {
      for (int sections = 1; sections <= most_sections; sections += 1 + sections / 16) {
        const Plan plan = cut(sweep, rows, overlap, sections, most_blocks);
        const double cycles = estimate_cycles(plan, columns, multiprocessors);
        if (cycles < best_cycles) {
          best = plan;
          best_cycles = cycles;
        }
        if (plan.half_strips == 1) break;  // No critical path is left to shorten.
      }
    }
  }
  return best;
}

}  // namespace warploops::detail::align
