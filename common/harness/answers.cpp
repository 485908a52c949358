#include "harness/answers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "harness/table.hpp"
#include "sim/explain/lane_map.hpp"
#include "sim/explain/tables.hpp"
#include "sim/runtime/session.hpp"

namespace harness {

std::string Answers::add(const Row& row, const Section& outcome) {
  outcomes_.insert_or_assign(row.name, outcome);
  const auto has_run = [&](const Row& other) { return outcomes_.contains(other.name); };
  std::string text;
  while (answered_ < agenda_.items.size() &&
         std::ranges::all_of(agenda_.items[answered_].rows, has_run)) {
    text += answer(agenda_.items[answered_++]);
  }
  text_ += text;
  return text;
}

std::string Answers::answer(const Item& item) const {
  Table table;
  std::string pictures;
  for (const Row& row : item.rows) {
    const Section& outcome = outcomes_.at(row.name);
    if (table.empty() || table.back().name != outcome.name) {
      table.push_back(outcome);
    } else {
      table.back().results.push_back(outcome.results.front());
    }

    const sim::KernelProfile* kernel = busiest_kernel(row.name);
    if (!kernel || (row.step->role == Role::limit && !row.always_runs)) continue;
    if (options_.lane_map)
      pictures += fmt::format("\n{}\n{}", row.name, sim::lane_map_text(*kernel));
    if (options_.annotate)
      pictures += fmt::format("\n{}\n{}", row.name, sim::annotated_source(*kernel));
  }

  std::string notice = item.question->notice(table);
  if (notice.empty()) notice = room_left(table);
  if (notice.empty()) notice = "No step that is meant to be right was timed.";
  if (const std::string card = recorded_.objection(*item.question, table); !card.empty()) {
    notice += " The model is off here. Measured on an H100, at full size: " + card;
  }
  return format_table(item.question->text, table, notice, sim::simulating()) + pictures;
}

const sim::KernelProfile* Answers::busiest_kernel(const std::string& row) const {
  if (!outcomes_.contains(row)) return nullptr;
  const Result& result = outcomes_.at(row).results.front();
  return result.profile ? result.profile->busiest_kernel() : nullptr;
}

std::string Answers::lane_map_picture() const {
  const sim::KernelProfile* kernel = busiest_kernel(agenda_.last_row);
  if (!kernel) throw std::runtime_error("the last step ran no kernel, so it has no lane map");
  return sim::lane_map_svg(*kernel, agenda_.last_row);
}

}  // namespace harness
