#include "sim/explain/columns.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "support/text.hpp"

namespace sim {
namespace {

using Counters = std::map<std::string, double>;

std::string fewest_field(const Column& column) { return fmt::format("fewest_{}", column.field); }

void add(Counters& counters, const Column& column, const Counts& counts) {
  counters[std::string(column.field)] = column.value(counts);
  if (column.fewest) counters[fewest_field(column)] = static_cast<double>(counts.*column.fewest);
}

}  // namespace

double Column::value(const Counts& counts) const {
  return is_mean() ? counts.active_lanes() : static_cast<double>(counts.*count);
}

std::string Column::text(const Counts& counts) const {
  Counters counters;
  add(counters, *this, counts);
  return text(counters);
}

std::string Column::text(const Counters& counters) const {
  const auto found = counters.find(std::string(field));
  if (found == counters.end()) throw std::runtime_error(fmt::format("there is no {}", field));
  if (is_mean()) return fmt::format("{:.1f}", found->second);
  if (!fewest) return support::amount(found->second);
  const double least = counters.at(fewest_field(*this));
  return least > 0 ? fmt::format("{:.1f}×", found->second / least) : "–";
}

Counters benchmark_counters(const Profile& profile) {
  Counters counters = {
      {std::string(columns::launches.field), static_cast<double>(profile.launches())}};
  const Counts counts = profile.counts();
  for (const Column& column : columns::of_counts) add(counters, column, counts);
  return counters;
}

}  // namespace sim
