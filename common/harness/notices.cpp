#include "harness/notices.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "support/geometric_mean.hpp"
#include "support/text.hpp"

namespace harness {
namespace {

using support::amount;
using support::percent;
using support::split;
using support::times;

/// A case's name without the parts that every case of the table has.
std::string short_name(const Section& section, const Table& table) {
  const std::vector<std::string> parts = split(section.name, '/');
  std::vector<std::string> telling;
  for (std::size_t index = 0; index < parts.size(); ++index) {
    const auto differs = [&](const Section& other) {
      return split(other.name, '/').at(index) != parts[index];
    };
    if (std::ranges::any_of(table, differs)) telling.push_back(parts[index]);
  }
  return telling.empty() ? parts.at(0) : fmt::to_string(fmt::join(telling, "/"));
}

/// One ratio per case, smallest first, each with the case's short name.
using Ratios = std::multimap<double, std::string>;

Ratios ratios_over(const Table& table, const std::function<double(const Section&)>& ratio_of) {
  Ratios ratios;
  for (const Section& section : table) {
    const double ratio = ratio_of(section);
    if (ratio > 0 && std::isfinite(ratio)) ratios.emplace(ratio, short_name(section, table));
  }
  return ratios;
}

double mean_of(const Ratios& ratios) {
  return support::geometric_mean(ratios, &Ratios::value_type::first);
}

double seconds_of(const Result* result) {
  return result && result->time ? result->time->seconds : 0;
}

/// The time of the fastest step with this role, over that of the final step.
template <Role role>
double over_final(const Section& section) {
  return seconds_of(section.fastest([](Role other) { return other == role; })) /
         seconds_of(section.fastest([](Role other) { return other == Role::final; }));
}

}  // namespace

Notice speed_up(std::string step, std::string baseline) {
  return [step = std::move(step), baseline = std::move(baseline)](const Table& table) {
    const Ratios ratios = ratios_over(table, [&](const Section& section) {
      return section.seconds(baseline).value_or(0) / section.seconds(step).value_or(0);
    });
    if (ratios.empty()) return std::string();
    const auto& [worst, worst_case] = *ratios.begin();
    const auto& [best, best_case] = *ratios.rbegin();
    if (ratios.size() == 1)
      return fmt::format("{} is {} as fast as {}.", step, times(best), baseline);
    return fmt::format("{} is {} ({}) to {} ({}) as fast as {}.", step, times(worst), worst_case,
                       times(best), best_case, baseline);
  };
}

std::string winners(const Table& table) {
  std::map<std::string, std::vector<std::string>> wins;
  for (const Section& section : table) {
    const Result* winner = section.fastest(is_rung);
    if (winner) wins[winner->step].push_back(short_name(section, table));
  }
  std::vector<std::string> parts;
  parts.reserve(wins.size());
  for (const auto& [step, cases] : wins) {
    parts.push_back(cases.size() > 2 ? fmt::format("{} on {} cases", step, cases.size())
                                     : fmt::format("{} on {}", step, fmt::join(cases, " and ")));
  }
  return parts.empty() ? "" : fmt::format("Fastest: {}.", fmt::join(parts, ", "));
}

std::string final_standing(const Table& table) {
  const Ratios peer = ratios_over(table, over_final<Role::peer>);
  const Ratios limit = ratios_over(table, over_final<Role::limit>);
  std::vector<std::string> parts;
  if (!peer.empty()) {
    parts.push_back(times(mean_of(peer)) + " the best peer's speed");
    if (peer.size() > 1) parts.back() += fmt::format(" (least: {})", times(peer.begin()->first));
  }
  if (!limit.empty()) parts.push_back(percent(mean_of(limit)) + " of the limit");
  if (parts.empty()) return "";
  return fmt::format("The library has {}{}.", fmt::join(parts, " and "),
                     table.size() > 1 ? " on average" : "");
}

std::string room_left(const Table& table) {
  const Ratios shares = ratios_over(table, [](const Section& section) {
    return section.seconds("limit").value_or(0) / seconds_of(section.fastest(is_rung));
  });
  if (shares.empty()) return winners(table);
  return fmt::format("The fastest step has {} of the limit{}.", percent(mean_of(shares)),
                     shares.size() > 1 ? " on average" : "");
}

std::string flaws_found(const Table& table) {
  std::set<std::string> exposed;
  std::set<std::string> lucky;
  for (const Section& section : table) {
    for (const Result& result : section.results) {
      if (result.verdict == Verdict::exposed) exposed.insert(result.step);
      if (result.verdict == Verdict::lucky) lucky.insert(result.step);
    }
  }
  std::erase_if(lucky, [&](const std::string& step) { return exposed.contains(step); });
  std::vector<std::string> parts;
  if (!exposed.empty()) parts.push_back(fmt::format("Exposed: {}.", fmt::join(exposed, ", ")));
  if (!lucky.empty()) parts.push_back(fmt::format("Right by luck: {}.", fmt::join(lucky, ", ")));
  return fmt::to_string(fmt::join(parts, " "));
}

Notice agreement(std::string predicted, std::string measured) {
  return [predicted = std::move(predicted), measured = std::move(measured)](const Table& table) {
    double worst = -1;
    for (const Section& section : table) {
      for (const Result& result : section.results) {
        if (!result.figures.contains(measured)) continue;
        worst =
            std::max(worst, std::abs(result.figures.at(predicted) - result.figures.at(measured)));
      }
    }
    return worst < 0 ? "" : fmt::format("{} is within {:.1f} of {}.", measured, worst, predicted);
  };
}

Notice cost_of_shape(std::string shape, std::string baseline) {
  return [shape = std::move(shape), baseline = std::move(baseline)](const Table& table) {
    std::vector<std::string> parts;
    std::set<std::string> scores;  // A sweep has each again at a smaller size.
    for (const Section& section : table) {
      if (!section.name.starts_with(shape + '/')) continue;
      const std::string score = split(section.name, '/').at(1);
      const std::string twin = baseline + section.name.substr(shape.size());
      const auto other = std::ranges::find(table, twin, &Section::name);
      if (other == table.end() || !scores.insert(score).second) continue;
      const double ratio =
          seconds_of(section.fastest(is_rung)) / seconds_of(other->fastest(is_rung));
      if (std::isnormal(ratio)) parts.push_back(fmt::format("{} ({})", times(ratio), score));
    }
    if (parts.empty()) return std::string();
    return fmt::format("Time on {} over time on {}: {}.", shape, baseline, fmt::join(parts, ", "));
  };
}

Notice break_even(std::string unprepared, std::string preparing, std::string prepared) {
  return [unprepared = std::move(unprepared), preparing = std::move(preparing),
          prepared = std::move(prepared)](const Table& table) {
    std::vector<std::string> parts;
    for (const Section& section : table) {
      const auto plain = section.seconds(unprepared);
      const auto first_use = section.seconds(preparing);
      const auto later_use = section.seconds(prepared);
      if (!plain || !first_use || !later_use) continue;
      const double saving = *plain - *later_use;
      const double uses = std::max(1.0, std::ceil((*first_use - *later_use) / saving));
      const bool pays = saving > 0.02 * *plain;  // Less than that is noise.
      parts.push_back(
          fmt::format("{} on {}", pays ? amount(uses) : "never", short_name(section, table)));
    }
    return parts.empty() ? "" : fmt::format("Uses until it pays: {}.", fmt::join(parts, ", "));
  };
}

}  // namespace harness
