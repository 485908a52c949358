#include "sim/explain/lane_map.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "sim/explain/lane_grid.hpp"
#include "sim/explain/source.hpp"
#include "support/text.hpp"
#include "support/xml.hpp"

namespace sim {
namespace {

char symbol_of(const LaneGrid& grid, const LaneGrid::Cell& cell) {
  if (cell.busy == 0) return '.';
  const char capital = grid.keys[cell.key].letter;
  return cell.busy > 0.75 ? capital : static_cast<char>(capital - 'A' + 'a');
}

/// The picture's measures, in pixels.
constexpr int picture_width = 800;
constexpr int plot_left = 56;
constexpr int plot_top = 72;
constexpr int plot_width = 720;
constexpr int lane_height = 9;
constexpr int plot_bottom = plot_top + 32 * lane_height;
constexpr int legend_top = plot_bottom + 62;
constexpr int legend_pitch = 18;

/// Mid tones, which stand out from white and from near black alike. The two busiest lines often
/// take turns in a loop, so they get the two that sit calmly side by side.
constexpr std::array colours = {"#2b74c9", "#6fb1ea", "#d9730d", "#1a9e77",
                                "#c2559b", "#8a6fd6", "#a08a00", "#7d8590"};

const char* colour_of(const LaneGrid& grid, std::size_t key) {
  const auto rank = [&](std::size_t index) { return std::pair(-grid.keys[index].share, index); };
  std::size_t busier = 0;
  for (std::size_t other = 0; other < grid.keys.size(); ++other) busier += rank(other) < rank(key);
  return colours[busier];
}

constexpr const char* style = R"(<style>
text { font: 12px sans-serif; fill: #1f2328; }
.title { font-size: 15px; font-weight: bold; }
.code { font-family: monospace; white-space: pre; }
.page { fill: #ffffff; }
.idle { fill: #eff1f3; }
@media (prefers-color-scheme: dark) {
  text { fill: #e6edf3; }
  .page { fill: #0d1117; }
  .idle { fill: #1c2128; }
}
</style>
)";

std::string label(double x, int y, std::string_view text, std::string_view attributes = "") {
  return fmt::format("<text x=\"{:.1f}\" y=\"{}\" {}>{}</text>\n", x, y, attributes,
                     support::xml_text(text));
}

constexpr std::string_view centred = R"(text-anchor="middle")";
constexpr std::string_view flush_right = R"(text-anchor="end")";

double x_of(const LaneGrid& grid, std::size_t column) {
  return plot_left +
         1.0 * plot_width * static_cast<double>(column) / static_cast<double>(grid.columns.size());
}

/// Calls `visit(value, begin, end)` for each stretch of columns with the same `value_of`.
template <class ValueOf, class Visit>
void for_each_stretch(const LaneGrid& grid, ValueOf value_of, Visit visit) {
  for (std::size_t begin = 0, end = 0; begin < grid.columns.size(); begin = end) {
    const auto value = value_of(grid.columns[begin]);
    while (end < grid.columns.size() && value_of(grid.columns[end]) == value) ++end;
    visit(value, x_of(grid, begin), x_of(grid, end));
  }
}

/// One path per key. A bar is as thick as its lane is busy, so that the map needs no colour.
std::string bars(const LaneGrid& grid) {
  std::vector<std::string> paths(grid.keys.size());
  for (int lane = 0; lane < 32; ++lane) {
    const auto look = [&](const auto& column) {
      return std::pair(column[lane].key, std::ceil(column[lane].busy * (lane_height - 1)));
    };
    for_each_stretch(grid, look, [&](const auto& bar, double left, double right) {
      if (bar.second == 0) return;
      paths[bar.first] += fmt::format("M{0:.1f} {1}H{2:.1f}v-{3}H{0:.1f}z", left,
                                      plot_top + (lane + 1) * lane_height, right, bar.second);
    });
  }
  std::string svg;
  for (std::size_t key = 0; key < paths.size(); ++key) {
    svg += fmt::format("<path fill=\"{}\" d=\"{}\"/>\n", colour_of(grid, key), paths[key]);
  }
  return svg;
}

/// Above the plot, the letter of the line that the lanes were on, wherever it has room.
std::string letters(const LaneGrid& grid) {
  const auto main_key = [](const auto& column) {
    return std::ranges::max(column, {}, &LaneGrid::Cell::busy).key;
  };
  std::string svg;
  double free_from = 0;
  for_each_stretch(grid, main_key, [&](std::size_t key, double left, double right) {
    const double middle = (left + right) / 2;
    if (middle < free_from) return;
    svg += label(middle, plot_top - 5, std::string(1, grid.keys[key].letter), centred);
    free_from = middle + 11;
  });
  return svg;
}

std::string axes(const LaneGrid& grid) {
  std::string svg = label(plot_left - 6, plot_top - 5, "lane", flush_right);
  for (const int lane : {0, 8, 16, 24, 31}) {
    svg += label(plot_left - 6, plot_top + (lane + 1) * lane_height, std::to_string(lane),
                 flush_right);
  }
  const int y = plot_bottom + 16;
  return svg + label(plot_left, y, "0") +
         label(plot_left + plot_width, y, std::to_string(grid.instructions), flush_right) +
         label(plot_left + plot_width / 2.0, y,
               "time, in warp instructions: a bar is a lane at work, a gap is a lane that idles",
               centred);
}

std::string legend(const LaneGrid& grid) {
  int y = legend_top - legend_pitch;
  std::string svg = label(124, y, "time", flush_right) + label(168, y, "lanes", flush_right) +
                    label(182, y, "line");
  for (std::size_t index = 0; index < grid.keys.size(); ++index) {
    const LaneGrid::Key& key = grid.keys[index];
    y += legend_pitch;
    svg += fmt::format("<rect x=\"{}\" y=\"{}\" width=\"11\" height=\"11\" fill=\"{}\"/>\n",
                       plot_left, y - 10, colour_of(grid, index));
    svg += label(plot_left + 16, y, std::string(1, key.letter)) +
           label(124, y, fmt::format("{:.0f}%", 100 * key.share), flush_right) +
           label(168, y, fmt::format("{:.1f}", key.active_lanes), flush_right) +
           label(182, y, clip(key.place + "  " + key.text, 82), R"(class="code")");
  }
  return svg;
}

}  // namespace

std::string lane_map_text(const KernelProfile& kernel) {
  constexpr std::size_t margin = 8;
  const std::optional grid = lane_grid(kernel, support::text_columns - margin, 12);
  if (!grid) return {};
  std::string text = fmt::format("{}, {}\n", clip(short_name(kernel.name), 24), grid->caption);
  for (std::size_t lane = 0; lane < 32; ++lane) {
    text += fmt::format("lane {:>2} ", lane);
    for (const auto& column : grid->columns) text += symbol_of(*grid, column[lane]);
    text += '\n';
  }
  text +=
      "        time ->   A: at work, mostly on line A   a: at work part of the time   .: idle\n";
  text += "   time lanes\n";
  for (const LaneGrid::Key& key : grid->keys) {
    text += clip(fmt::format("{} {:>4.0f}% {:>5.1f}  {}  {}", key.letter, 100 * key.share,
                             key.active_lanes, key.place, key.text),
                 support::text_columns);
    text += '\n';
  }
  return text;
}

std::string lane_map_svg(const KernelProfile& kernel, const std::string& title) {
  const std::optional grid = lane_grid(kernel, plot_width / 4, colours.size());
  if (!grid) return {};
  const std::string heading = title.empty() ? short_name(kernel.name) : title;
  const std::size_t height = legend_top + grid->keys.size() * legend_pitch;
  std::string svg = fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" "
      "viewBox=\"0 0 {0} {1}\" role=\"img\">\n<title>Lane map of {2}: {3}</title>\n{4}"
      "<rect class=\"page\" width=\"{0}\" height=\"{1}\"/>\n",
      picture_width, height, support::xml_text(heading), grid->caption, style);
  svg += fmt::format("<rect class=\"idle\" x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\"/>\n",
                     plot_left, plot_top, plot_width, plot_bottom - plot_top);
  svg += label(plot_left, 24, clip(heading, 80), R"(class="title")");
  svg += label(plot_left, 43, grid->caption);
  return svg + bars(*grid) + letters(*grid) + axes(*grid) + legend(*grid) + "</svg>\n";
}

}  // namespace sim
