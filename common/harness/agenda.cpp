#include "harness/agenda.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>
#include <set>
#include <stdexcept>

namespace harness {
namespace {

/// Google Benchmark's rules: a search for a regular expression, turned round by a leading minus.
class Filter {
 public:
  explicit Filter(const std::string& text) : negated_(text.starts_with('-')) {
    try {
      pattern_.assign(text == "all" ? "" : text.substr(negated_ ? 1 : 0));
    } catch (const std::regex_error& error) {
      throw std::invalid_argument(fmt::format("--benchmark_filter={}: {}", text, error.what()));
    }
  }

  bool admits(const std::string& name) const {
    return std::regex_search(name, pattern_) != negated_;
  }

 private:
  bool negated_;
  std::regex pattern_;
};

std::vector<Row> rows_on(const Case& input, const Question& question, const Filter& filter) {
  std::vector<Row> rows;
  const auto add = [&](const Step& step) {
    const std::string name = step.name + '/' + input.name;
    if (filter.admits(name)) {
      rows.push_back({name, &step, input, question.inputs.multiprocessors_for(input.size)});
    }
  };
  std::ranges::for_each(question.steps, add);
  add(limit_step());

  // The last rung that is left always runs, and so does a row that was picked out alone.
  const auto last_rung = std::find_if(rows.rbegin(), rows.rend(),
                                      [](const Row& row) { return is_rung(row.step->role); });
  if (last_rung != rows.rend()) last_rung->always_runs = true;
  if (rows.size() == 1) rows[0].always_runs = true;
  return rows;
}

}  // namespace

std::vector<const Row*> Agenda::distinct_rows() const {
  std::vector<const Row*> distinct;
  for (const Item& item : items) {
    for (const Row& row : item.rows) {
      const auto same = std::ranges::find(distinct, row.name, &Row::name);
      if (same == distinct.end()) {
        distinct.push_back(&row);
      } else if (row.always_runs) {
        *same = &row;
      }
    }
  }
  return distinct;
}

Agenda make_agenda(const Chapter& chapter, const Options& options) {
  const Filter filter(options.filter);
  Agenda agenda;
  for (const Question& question : chapter.questions) {
    Item item{&question, {}};
    std::set<std::string> seen;  // --size, or a small card, can make several cases the same.
    for (const Case& input : question.inputs.cases(options)) {
      if (!seen.insert(input.name).second) continue;
      for (Row& row : rows_on(input, question, filter)) {
        const Role role = row.step->role;
        if (role != Role::peer && role != Role::limit) agenda.last_row = row.name;
        if (is_rung(role) && question.inputs.gives_output) agenda.output_row = row.name;
        item.rows.push_back(std::move(row));
      }
    }
    if (!item.rows.empty()) agenda.items.push_back(std::move(item));
  }

  if (agenda.items.empty()) {
    throw std::invalid_argument("no row matches the filter; --benchmark_list_tests shows them all");
  }
  if (!options.output.empty() && agenda.output_row.empty()) {
    throw std::invalid_argument("the filter leaves no step whose answer --output could write");
  }
  return agenda;
}

}  // namespace harness
