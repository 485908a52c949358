#include "docs/chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "docs/tables.hpp"
#include "support/xml.hpp"

namespace docs {
namespace {

constexpr int bar_pitch = 20;
constexpr int panel_head = 26;
constexpr int panel_foot = 24;
constexpr int value_room = 66;
constexpr int margin = 12;
constexpr double letter_width = 7.9;

constexpr const char* style = R"(<style>
text { font: 13px system-ui, sans-serif; fill: #1f2328 }
.step { font-family: ui-monospace, Menlo, Consolas, monospace; text-anchor: end }
.title { font-weight: 600 } .note { fill: #59636e } .page { fill: #fff }
.value { paint-order: stroke; stroke: #fff; stroke-width: 4px }
.bar { fill: #7ea6d4 } .final { fill: #0b4f9e } .peer, .flawed { fill: none; stroke: #59636e }
.flawed { stroke-dasharray: 2 2 } .tick { stroke: #d8dee4 }
.limit { stroke: #b3400c; stroke-width: 1.5; stroke-dasharray: 4 3 }
@media (prefers-color-scheme: dark) {
  text { fill: #e6edf3 } .note { fill: #9aa4af } .page { fill: #0d1117 } .value { stroke: #0d1117 }
  .bar { fill: #3d6a9f } .final { fill: #8cc2ff } .peer, .flawed { fill: none; stroke: #9aa4af }
  .tick { stroke: #30363d } .limit { stroke: #ffa066 }
}
</style>
)";

std::string label(double x, int y, const char* kind, const std::string& text) {
  return fmt::format("<text class=\"{}\" x=\"{:.0f}\" y=\"{}\">{}</text>\n", kind, x, y,
                     support::xml_text(text));
}

std::string upright(double x, int top, int bottom, const char* kind) {
  return fmt::format("<path class=\"{}\" d=\"M{:.1f} {}V{}\"/>\n", kind, x, top, bottom);
}

class Chart {
 public:
  Chart(const Results& results, const Words& steps, const Words& cases, bool gcups)
      : results_(results), steps_(steps), cases_(cases), gcups_(gcups) {
    for (const std::string& input : cases) {
      for (const std::string& step : steps) include(results.find(step, input));
      include(results.find("limit", input));
    }
    logarithmic_ = largest_ > 40 * smallest_;
    const std::size_t bars = steps.size() * cases.size();
    columns_ = cases.size() == 1 || bars <= 18 ? 1 : cases.size() % 3 == 0 ? 3 : 2;
    const std::size_t letters = std::ranges::max(steps, {}, &std::string::size).size();
    names_width_ = margin + 8 + static_cast<int>(letter_width * static_cast<double>(letters));
    width_ = columns_ == 1 ? 560 : 760;
    panel_width_ = (width_ - names_width_) / columns_;
  }

  Picture draw() const {
    Words names = short_names(cases_);
    for (std::string& name : names) {
      if (name.find_first_not_of("0123456789,^") == std::string::npos) name = "Size " + name;
    }
    const int panel_height = panel_head + bar_pitch * static_cast<int>(steps_.size()) + panel_foot;
    const std::string quantity = gcups_ ? "Billions of cells a second" : "Time";
    std::string body = label(margin, 22, "note",
                             fmt::format("{} on {}; {} is better.", quantity, results_.device(),
                                         gcups_ ? "longer" : "shorter"));
    int top = 30;
    if (logarithmic_) {
      body += label(margin, top + 10, "note",
                    "Logarithmic scale: each thin line is 10 times the last.");
      top += 18;
    }
    std::string description = fmt::format("Bar chart. {} on {}.", quantity, results_.device());
    for (int i = 0; i < std::ssize(cases_); ++i) {
      if (i > 0 && i % columns_ == 0) top += panel_height;
      body += panel(cases_[i], names[i], i % columns_, top);
      description += fmt::format(" {}: {}.", names[i], summary(cases_[i]));
    }
    return {
        fmt::format("<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" "
                    "viewBox=\"0 0 {0} {1}\" role=\"img\">\n<title>{2}</title>\n{3}"
                    "<rect class=\"page\" width=\"{0}\" height=\"{1}\"/>\n{4}</svg>\n",
                    width_, top + panel_height + 6, support::xml_text(description), style, body),
        description};
  }

 private:
  double value_of(const Row& row) const {
    return gcups_ ? row.counter("items_per_second") : row.seconds();
  }

  void include(const Row* row) {
    if (!row || !row->has_time()) return;
    smallest_ = std::min(smallest_, value_of(*row));
    largest_ = std::max(largest_, value_of(*row));
  }

  /// Where a logarithmic axis starts: far enough down that the smallest bar shows.
  double origin() const { return smallest_ / 2; }

  double length_of(double value) const {
    const double share = logarithmic_ ? std::log(value / origin()) / std::log(largest_ / origin())
                                      : value / largest_;
    return share * (panel_width_ - value_room);
  }

  std::string panel(const std::string& input, const std::string& name, int column, int top) const {
    const int left = names_width_ + column * panel_width_;
    int y = top + panel_head;
    const int bottom = y + bar_pitch * static_cast<int>(steps_.size());
    std::string svg = label(left, top + 18, "title", name) + upright(left, y, bottom, "tick");
    for (int power = static_cast<int>(std::ceil(std::log10(origin())));
         logarithmic_ && std::pow(10, power) <= largest_; ++power) {
      svg += upright(left + length_of(std::pow(10, power)), y, bottom, "tick");
    }
    std::string values;
    for (const std::string& step : steps_) {
      if (column == 0) svg += label(names_width_ - 8, y + 14, "step", step);
      const Row* row = results_.find(step, input);
      if (row && row->has_time()) {
        const double length = length_of(value_of(*row));
        svg += fmt::format(
            "<rect class=\"bar {}\" x=\"{}\" y=\"{}\" width=\"{:.1f}\" height=\"14\"/>\n",
            row->label == "step" ? "rung" : row->label, left, y + 3, length);
        values += label(left + length + 5, y + 14, "value", measure(*row, gcups_));
      } else {
        values += label(left + 5, y + 14, "value note", row ? row->verdict : "not run");
      }
      y += bar_pitch;
    }
    if (const Row* limit = results_.find("limit", input); limit && limit->has_time()) {
      const double x = left + length_of(value_of(*limit));
      svg += upright(x, top + panel_head - 2, bottom + 4, "limit");
      svg += label(std::max<double>(left, x - 40), bottom + 17, "note",
                   "limit " + measure(*limit, gcups_));
    }
    return svg + values;
  }

  /// All the bars of a small chart, and the fastest of a large one.
  std::string summary(const std::string& input) const {
    std::string all;
    const Row* fastest = nullptr;
    for (const std::string& step : steps_) {
      const Row* row = results_.find(step, input);
      if (!row || !row->has_time()) continue;
      all += fmt::format("{}{} {}", all.empty() ? "" : ", ", step, measure(*row, gcups_));
      if (!fastest || row->seconds() < fastest->seconds()) fastest = row;
    }
    if (!fastest) return "no step has a time";
    if (cases_.size() <= 2) return all;
    return fmt::format("{} is fastest, at {}", fastest->step, measure(*fastest, gcups_));
  }

  const Results& results_;
  const Words& steps_;
  const Words& cases_;
  bool gcups_;
  double smallest_ = 1e300;
  double largest_ = 0;
  bool logarithmic_;
  int columns_;
  int width_;
  int names_width_;
  int panel_width_;
};

}  // namespace

Picture bar_chart(const Results& results, const Words& steps, const Words& cases, bool gcups) {
  return Chart(results, steps, cases, gcups).draw();
}

}  // namespace docs
