#include "sim/explain/lane_grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <functional>
#include <map>
#include <tuple>

#include "sim/explain/source.hpp"

namespace sim {
namespace {

Counts counts_of(const TraceStep& step) {
  return {.warp_instructions = step.instructions,
          .lane_instructions = std::uint64_t{step.instructions} * std::popcount(step.lanes)};
}

Counts counts_of(const WarpTrace& trace) {
  Counts total;
  for (const TraceStep& step : trace.steps) total += counts_of(step);
  return total;
}

std::uint64_t idle_slots(const WarpTrace& trace) {
  const Counts counts = counts_of(trace);
  return 32 * counts.warp_instructions - counts.lane_instructions;
}

/// Fills in the keys, and returns the key of each of the kernel's lines.
std::vector<std::size_t> add_keys(LaneGrid& grid, const KernelProfile& kernel,
                                  const WarpTrace& trace, std::size_t max_keys) {
  std::map<std::uint32_t, Counts> by_line;
  for (const TraceStep& step : trace.steps) by_line[step.line] += counts_of(step);
  std::vector<std::pair<std::uint32_t, Counts>> lines(by_line.begin(), by_line.end());
  std::ranges::stable_sort(lines, std::greater(),
                           [](const auto& line) { return line.second.warp_instructions; });
  const std::size_t named = lines.size() <= max_keys ? lines.size() : max_keys - 1;
  Counts others;
  for (; lines.size() > named; lines.pop_back()) others += lines.back().second;
  std::ranges::sort(lines, {}, [&](const auto& line) {
    const SourceLine& source = kernel.lines.at(line.first).source;
    return std::tie(source.file, source.line);
  });

  const auto add_key = [&](const std::string& where, const std::string& text,
                           const Counts& counts) {
    grid.keys.push_back(
        {static_cast<char>('A' + grid.keys.size()), where.substr(where.rfind('/') + 1), text,
         static_cast<double>(counts.warp_instructions) / static_cast<double>(grid.instructions),
         counts.active_lanes()});
  };
  std::vector<std::size_t> key_of(kernel.lines.size(), named);
  for (const auto& [line, counts] : lines) {
    key_of[line] = grid.keys.size();
    add_key(place(kernel.lines[line].source), source_text(kernel.lines[line].source), counts);
  }
  if (others.warp_instructions > 0) add_key("other lines", "", others);
  return key_of;
}

/// Instructions in the column at hand, by lane and key.
using Tally = std::array<std::map<std::size_t, std::uint64_t>, 32>;

std::array<LaneGrid::Cell, 32> column_from(const Tally& tally, std::uint64_t instructions) {
  std::array<LaneGrid::Cell, 32> column;
  for (std::size_t lane = 0; lane < 32; ++lane) {
    std::uint64_t busy = 0;
    std::uint64_t most = 0;
    for (const auto& [key, count] : tally[lane]) {
      busy += count;
      if (count > most) std::tie(column[lane].key, most) = std::pair(key, count);
    }
    column[lane].busy = static_cast<double>(busy) / static_cast<double>(instructions);
  }
  return column;
}

}  // namespace

std::optional<LaneGrid> lane_grid(const KernelProfile& kernel, std::size_t max_columns,
                                  std::size_t max_keys) {
  if (kernel.traces.empty()) return std::nullopt;
  const WarpTrace& trace = *std::ranges::max_element(kernel.traces, {}, idle_slots);
  const Counts counts = counts_of(trace);
  if (counts.warp_instructions == 0) return std::nullopt;

  LaneGrid grid;
  grid.instructions = counts.warp_instructions;
  grid.caption = fmt::format("block {}, warp {}: {}{} instructions, {:.1f} of 32 lanes active",
                             trace.block, trace.warp, trace.truncated ? "its first " : "",
                             grid.instructions, counts.active_lanes());
  const std::vector<std::size_t> key_of = add_keys(grid, kernel, trace, max_keys);

  const std::uint64_t columns = std::min<std::uint64_t>(max_columns, grid.instructions);
  auto step = trace.steps.begin();
  std::uint64_t used_of_step = 0;
  for (std::uint64_t column = 0; column < columns; ++column) {
    const std::uint64_t width =
        grid.instructions * (column + 1) / columns - grid.instructions * column / columns;
    Tally tally;
    for (std::uint64_t left = width; left > 0;) {
      const std::uint64_t taken = std::min(left, step->instructions - used_of_step);
      for (std::uint32_t lanes = step->lanes; lanes != 0; lanes &= lanes - 1) {
        tally[std::countr_zero(lanes)][key_of[step->line]] += taken;
      }
      left -= taken;
      used_of_step += taken;
      if (used_of_step == step->instructions) std::tie(step, used_of_step) = std::pair(step + 1, 0);
    }
    grid.columns.push_back(column_from(tally, width));
  }
  return grid;
}

}  // namespace sim
