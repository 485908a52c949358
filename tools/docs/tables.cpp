#include "docs/tables.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <regex>
#include <stdexcept>

#include "sim/explain/columns.hpp"
#include "support/geometric_mean.hpp"
#include "support/text.hpp"

namespace docs {
namespace {

using Grid = std::vector<Words>;

Grid transposed(const Grid& grid) {
  Grid turned(grid.front().size());
  for (const Words& row : grid) {
    for (std::size_t i = 0; i < row.size(); ++i) turned[i].push_back(row[i]);
  }
  return turned;
}

/// The first row is the head. The columns after the first `names` hold numbers.
std::string markdown(Grid grid, Style style = {}, std::size_t names = 1) {
  if (style.transposed) grid = transposed(grid);
  Words rule(grid.front().size(), "--:");
  std::fill_n(rule.begin(), names, "---");
  grid.insert(grid.begin() + 1, rule);
  std::string text;
  for (const Words& row : grid) text += fmt::format("| {} |\n", fmt::join(row, " | "));
  return text;
}

std::string step_name(const std::string& step) {
  return step == "limit" ? "*limit*" : "`" + step + "`";
}

std::string cell(const Row* row, Style style) {
  if (!row) return "–";
  return row->has_time() ? measure(*row, style.gcups) : row->verdict;
}

/// A list of what became of the steps that have no time.
std::string remarks(const Results& results, const Words& steps, const std::string& input) {
  std::string list;
  for (const std::string& step : steps) {
    const Row& row = *results.find(step, input);
    if (row.has_time()) continue;
    const std::string first_line = row.remark.substr(0, row.remark.find('\n'));
    list += fmt::format("- {} was {}: {}.\n", step_name(step), row.verdict,
                        std::regex_replace(first_line, std::regex("[<*`]"), "\\$&"));
  }
  return list.empty() ? list : "\n" + list;
}

Words with_limit(const Results& results, Words steps, const Words& cases) {
  const auto has_limit = [&](const std::string& input) { return results.find("limit", input); };
  if (std::ranges::count(steps, "limit") == 0 && std::ranges::any_of(cases, has_limit)) {
    steps.emplace_back("limit");
  }
  return steps;
}

Grid one_case(const Results& results, const Words& steps, const std::string& input, Style style) {
  Grid grid = {{"Step", style.gcups ? "GCUPS" : "Time", "Speed-up", "Of the limit"}};
  const Row* first = nullptr;
  for (const std::string& step : steps) {
    const Row& row = *results.find(step, input);
    if (!row.has_time()) {
      grid.push_back({step_name(step), row.verdict, "", ""});
      continue;
    }
    if (!first) first = &row;
    const bool has_share = step != "limit" && results.find("limit", input);
    grid.push_back({step_name(step) + (row.label == "flawed" ? " (flawed)" : ""),
                    measure(row, style.gcups), support::times(first->seconds() / row.seconds()),
                    has_share ? support::percent(share_of_limit(results, row)) : ""});
  }
  return grid;
}

const Row* fastest_rung(const Results& results, const Words& steps, const std::string& input) {
  const Row* fastest = nullptr;
  int rungs = 0;
  for (const std::string& step : steps) {
    const Row* row = results.find(step, input);
    if (!row || !row->is_rung()) continue;
    ++rungs;
    if (row->has_time() && (!fastest || row->seconds() < fastest->seconds())) fastest = row;
  }
  return rungs > 1 ? fastest : nullptr;
}

Grid several_cases(const Results& results, const Words& steps, const Words& cases, Style style) {
  Grid grid = {{style.transposed ? "Step" : "Input"}};
  if (style.gcups) grid[0][0] += " (in GCUPS)";
  for (const std::string& step : steps) grid[0].push_back(step_name(step));
  const Words names = short_names(cases);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const Row* fastest = fastest_rung(results, steps, cases[i]);
    Words& line = grid.emplace_back(Words{names[i]});
    for (const std::string& step : steps) {
      const Row* row = results.find(step, cases[i]);
      line.push_back(row && row == fastest ? "**" + cell(row, style) + "**" : cell(row, style));
    }
  }
  return grid;
}

const sim::Column& count_column(const std::string& name) {
  const auto* column = std::ranges::find(sim::columns::of_profile, name, &sim::Column::name);
  if (column == sim::columns::of_profile.end()) {
    throw std::runtime_error("there is no column " + name);
  }
  return *column;
}

std::string count_cell(const Row& row, const std::string& name) {
  return row.has_time() ? count_column(name).text(row.counters) : row.verdict;
}

}  // namespace

std::string plain_number(double number) {
  const bool whole = number >= 99.95 || number == std::floor(number);
  if (whole) return fmt::to_string(fmt::group_digits(std::llround(number)));
  return fmt::format("{:#.3g}", number);
}

std::string measure(const Row& row, bool gcups) {
  if (gcups) return plain_number(row.counter("items_per_second") / 1e9);
  return support::duration(row.seconds());
}

double share_of_limit(const Results& results, const Row& row) {
  return results.at("limit/" + row.input).seconds() / row.seconds();
}

std::string results_table(const Results& results, const Words& steps, const Words& cases,
                          Style style) {
  const Words shown = with_limit(results, steps, cases);
  if (cases.size() > 1) return markdown(several_cases(results, shown, cases, style), style);
  return markdown(one_case(results, shown, cases[0], style), style) +
         remarks(results, shown, cases[0]);
}

std::string counts_table(const Results& results, const Words& steps, const Words& cases,
                         const Words& columns) {
  Grid grid = {{"Input", "Step"}};
  for (const std::string& name : columns) grid[0].emplace_back(count_column(name).title);
  const Words names = short_names(cases);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    for (const std::string& step : steps) {
      const Row* row = results.find(step, cases[i]);
      if (!row) continue;
      Words& line = grid.emplace_back(Words{names[i], step_name(step)});
      for (const std::string& name : columns) line.push_back(count_cell(*row, name));
    }
  }
  if (cases.size() > 1 && steps.size() > 1) return markdown(grid, {}, 2);
  for (Words& line : grid) line.erase(line.begin() + (cases.size() == 1 ? 0 : 1));
  return markdown(grid);
}

std::string fields_table(const Results& results, const std::string& step, const Words& cases,
                         const Words& columns) {
  Grid grid = {{columns.at(0)}};
  for (const std::string& input : cases) grid.push_back({input});
  for (std::size_t column = 1; column < columns.size(); ++column) {
    const Words parts = support::split(columns[column], '=');
    if (parts.size() != 2) throw std::runtime_error("a column is COUNTER=Title");
    grid[0].push_back(parts[1]);
    for (std::size_t i = 0; i < cases.size(); ++i) {
      grid[i + 1].push_back(plain_number(results.find(step, cases[i])->counter(parts[0])));
    }
  }
  return markdown(grid);
}

Standing::Standing(const Results& results, const std::string& patterns)
    : results_(results),
      finals_(results.steps_labelled("final")),
      peers_(results.steps_labelled("peer")) {
  if (finals_.size() != 1) throw std::runtime_error("this chapter has no single final step");
  cases_ = results.cases(patterns, finals_);
}

const Row& Standing::ours(const std::string& input) const {
  return results_.at(finals_[0] + "/" + input);
}

double Standing::speed_up_on(const std::string& input) const {
  double fastest = INFINITY;
  for (const std::string& peer : peers_) {
    const Row* row = results_.find(peer, input);
    if (row && row->has_time()) fastest = std::min(fastest, row->seconds());
  }
  if (std::isinf(fastest)) throw std::runtime_error("no peer has a time on " + input);
  return fastest / ours(input).seconds();
}

double Standing::speed_up() const {
  return support::geometric_mean(cases_, [&](const auto& input) { return speed_up_on(input); });
}

double Standing::share() const {
  return support::geometric_mean(
      cases_, [&](const auto& input) { return share_of_limit(results_, ours(input)); });
}

std::string Standing::table(Style style) const {
  Words steps = finals_;
  steps.insert(steps.end(), peers_.begin(), peers_.end());
  Grid grid = several_cases(results_, with_limit(results_, steps, cases_), cases_, style);
  grid.emplace_back(grid[0].size()).front() = "**Geometric mean**";

  const auto add_column = [&](const char* title, auto format, auto value_on) {
    grid.front().emplace_back(title);
    for (std::size_t i = 0; i < cases_.size(); ++i) {
      grid[i + 1].push_back(format(value_on(cases_[i])));
    }
    grid.back().push_back("**" + format(support::geometric_mean(cases_, value_on)) + "**");
  };
  if (!peers_.empty()) {
    add_column("Speed-up", support::times, [&](const auto& input) { return speed_up_on(input); });
  }
  if (!results_.steps_labelled("limit").empty()) {
    add_column("Of the limit", support::percent,
               [&](const auto& input) { return share_of_limit(results_, ours(input)); });
  }
  if (cases_.size() == 1) grid.pop_back();
  return markdown(grid, style);
}

}  // namespace docs
