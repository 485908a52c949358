#include "sim/command/comparison.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <stdexcept>

#include "sim/explain/columns.hpp"
#include "sim/explain/source.hpp"
#include "support/text.hpp"

namespace sim::command {
namespace {

using Figures = std::map<std::string, double>;

const std::string lanes(columns::lanes.field);
const std::string instructions(columns::instructions.field);

void add_launch(Figures& sums, const nlohmann::json& launch) {
  ++sums[std::string(columns::launches.field)];
  for (const auto& [field, value] : launch.items()) {
    if (!value.is_number()) continue;
    sums[field] += value.get<double>() * (field == lanes ? launch.at(instructions).get<double>() : 1);
  }
}

std::string table(const std::string& title, Figures before, Figures now) {
  constexpr const char* row = "{:<36}{:>10}{:>10}{:>9}\n";
  std::string text = '\n' + fmt::format(row, clip(title, 35), "before", "now", "change");
  const auto add = [&](std::string_view name, const std::string& field, std::string (*show)(double)) {
    if (before[field] == 0 && now[field] == 0) return;
    const std::string change = before[field] == now[field] ? "same"
                               : before[field] == 0        ? "new"
                                                           : fmt::format("{:+.0f}%", 100 * (now[field] / before[field] - 1));
    text += fmt::format(row, fmt::format("  {}", name), show(before[field]), show(now[field]), change);
  };
  for (Figures* figures : {&before, &now}) {
    if ((*figures)[instructions] > 0) (*figures)[lanes] /= (*figures)[instructions];
  }
  for (const Column& column : columns::of_profile) {
    add(column.field, std::string(column.field), column.is_mean() ? +[](double mean) { return fmt::format("{:.1f}", mean); } : support::amount);
  }
  add("estimate", "estimated_seconds", support::duration);
  // A report of the first release lacks this one.
  if (before.contains("estimated_seconds_if_full")) add("estimate if full", "estimated_seconds_if_full", support::duration);
  return text;
}

}  // namespace

RunFigures::RunFigures(const std::string& report, const std::string& name) try {
  const auto parsed = nlohmann::json::parse(report);
  multiprocessors_ = parsed.at("multiprocessors");
  for (const nlohmann::json& launch : parsed.at("kernels")) {
    const std::string kernel = launch.at("name");
    if (!kernels_.contains(kernel)) order_.push_back(kernel);
    add_launch(kernels_[kernel], launch);
    add_launch(all_, launch);
  }
} catch (const nlohmann::json::exception& error) {
  throw std::runtime_error(fmt::format("{} is no report of ./course sim --json: {}", name, error.what()));
}

std::string RunFigures::changes_since(const RunFigures& before) const {
  std::string text;
  for (const std::string& kernel : order_) {
    if (before.kernels_.contains(kernel)) text += table(short_name(kernel), before.kernels_.at(kernel), kernels_.at(kernel));
  }
  if (order_.size() != 1 || order_ != before.order_) text += table("all kernels", before.all_, all_);
  if (multiprocessors_ == before.multiprocessors_) return text;
  return text + paragraph(fmt::format("The earlier run had {} multiprocessors, and this one {}.", before.multiprocessors_, multiprocessors_));
}

}  // namespace sim::command
