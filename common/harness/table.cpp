#include "harness/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "sim/explain/hazard_text.hpp"
#include "sim/explain/tables.hpp"
#include "support/text.hpp"

namespace harness {
namespace {

using support::amount;
using support::duration;
using support::percent;
using support::times;
using support::wrap;

constexpr std::size_t verdict_width = 32;  // With the step's name before it.

constexpr const char* verdict_columns = "  {:<22}{:<8}";
constexpr const char* measured_columns = "{:>8} {:<6} {:<20}{:>11}{:>11}{:>10}\n";
constexpr const char* counted_columns = "{:>8}{:>9}{}\n";

/// A bar of up to 20 columns, in eighths of a column.
std::string bar(double share) {
  constexpr std::array tips = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  const long eighths = std::clamp(std::lround(share * 160), 1L, 160L);
  std::string text;
  for (int full = 0; full < eighths / 8; ++full) text += "█";
  return text + tips.at(eighths % 8);
}

std::string verdict_text(const Result& result) {
  constexpr std::array words = {"ok", "WRONG", "exposed", "lucky", "", "skipped"};
  if (result.verdict == Verdict::right && result.role == Role::peer) return "ok peer";
  return words.at(static_cast<int>(result.verdict));
}

std::string speed_up_over_first(const Section& section, double seconds) {
  for (const Result& first : section.results) {
    if (first.time && seconds > 0) return times(first.time->seconds / seconds);
  }
  return "";
}

std::string measured_cells(const Section& section, const Time& time) {
  const Result* fastest = section.fastest([](Role) { return true; });
  const std::optional<double> limit = section.seconds("limit");
  return fmt::format(
      measured_columns, duration(time.seconds),
      time.calls > 1 ? fmt::format("±{:.{}f}%", time.spread * 100, time.spread < 0.1 ? 1 : 0)
                     : "once",
      bar(fastest->time.value_or(time).seconds / time.seconds),
      speed_up_over_first(section, time.seconds), amount(section.work.items / time.seconds),
      limit ? percent(*limit / time.seconds) : "");
}

std::string counted_cells(const Section& section, const Time& time, const sim::Profile& profile) {
  return fmt::format(counted_columns, duration(time.seconds),
                     speed_up_over_first(section, time.seconds), sim::count_cells(profile));
}

std::string heading(const char* unit, bool simulated) {
  const std::string verdict = fmt::format(verdict_columns, "step", "verdict");
  if (simulated) {
    return verdict + fmt::format(counted_columns, "estimate", "speed-up", sim::count_headings());
  }
  return verdict + fmt::format(measured_columns, "time", "spread", "speed", "speed-up",
                               fmt::format("{}/s", unit), "of limit");
}

std::string format_result(const Section& section, const Result& result) {
  std::string text = fmt::format(verdict_columns, result.step, verdict_text(result));
  if (!result.time) {
    text += wrap(result.remark, verdict_width);
  } else if (result.profile) {
    text += counted_cells(section, *result.time, *result.profile);
  } else {
    text += measured_cells(section, *result.time);
  }
  for (const auto& [name, value] : result.figures) {
    text += fmt::format("{:{}}{}: {:.1f}\n", "", verdict_width + 1, name, value);
  }
  return text;
}

/// The simulator's full report on the first hazard of each step.
std::string hazards_in(const Table& table) {
  std::string text;
  for (const Section& section : table) {
    for (const Result& result : section.results) {
      if (!result.profile || result.profile->hazards.empty()) continue;
      const std::string report = '\n' + sim::hazard_text(result.profile->hazards.front());
      if (text.find(report) == std::string::npos) text += report;
    }
  }
  return text;
}

}  // namespace

std::string format_table(const std::string& question, const Table& table, const std::string& notice,
                         bool simulated) {
  std::string text = '\n' + wrap(question, 0) + '\n' + heading(table.at(0).work.unit, simulated);
  for (const Section& section : table) {
    text += wrap(section.name + ": " + section.description, 0);
    for (const Result& result : section.results) text += format_result(section, result);
  }
  return text + "→ " + wrap(notice, 2) + hazards_in(table);
}

}  // namespace harness
