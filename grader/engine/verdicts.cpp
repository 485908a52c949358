#include "grader/engine/verdicts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "grader/engine/compare.hpp"
#include "grader/engine/costs.hpp"
#include "sim/explain/hazard_text.hpp"

namespace marking {
namespace {

bool is_right(const Entry& entry) { return entry.trial && entry.trial->fault.empty(); }
bool is_wrong(const Entry& entry) { return !is_right(entry) && !entry.too_slow(); }
bool is_unsafe(const Entry& entry) {
  if (!entry.trial) return false;
  const sim::Profile& profile = entry.trial->profile;
  return !profile.hazards.empty() || (profile.stop && profile.stop.kind != sim::StopKind::budget);
}

/// Rounds down, so that only a pass shows full points.
double points_for(double share, double max_points) {
  return share >= 1 ? max_points : std::floor(share * max_points * 10) / 10;
}

double share_right(const Attempt& attempt) {
  // An input without outputs is no reason for points by itself: an empty `solve` gets it right.
  const bool did_something = std::ranges::any_of(attempt.entries, [](const Entry& entry) {
    return is_right(entry) && entry.input.size(Argument::Role::output) > 0;
  });
  if (!did_something || attempt.outcome == Outcome::computes_on_host) return 0;
  const auto wrong = static_cast<double>(std::ranges::count_if(attempt.entries, is_wrong));
  return 1 - wrong / static_cast<double>(attempt.entries.size());
}

std::string_view summary_of(Outcome outcome) {
  constexpr std::string_view summaries[] = {"",
                                            "the file cannot be read",
                                            "it does not compile",
                                            "it did not finish",
                                            "it stopped before it had an answer",
                                            "it computes on the host"};
  return summaries[static_cast<int>(outcome)];
}

/// How one workload stands against its budgets.
struct Standing {
  double ratio = 0;  ///< Of the cost to the budget, where that is highest.
  Metric metric = Metric::time;
  std::string rows;
};

Standing standing_of(const Lab& lab, const Costs& recorded, const Entry& entry) {
  if (entry.too_slow()) {
    return {INFINITY, Metric::warp_instructions,
            fmt::format("{:<24} stopped after {} warp instructions\n", entry.input.name,
                        cost_text(max_instructions, Metric::warp_instructions))};
  }
  Standing standing;
  for (const Budget budget : lab.budgets) {
    const double cost = entry.trial ? cost_of(entry.trial->profile, budget.metric) : INFINITY;
    const double allowed = allowance(lab, recorded, entry.input, budget);
    standing.rows += fmt::format("{:<24} {:<18} {:>12} {:>12}{}\n",
                                 standing.rows.empty() ? entry.input.name : "",
                                 name_of(budget.metric), cost_text(cost, budget.metric),
                                 cost_text(allowed, budget.metric), cost > allowed ? "  over" : "");
    if (cost / allowed > standing.ratio) {
      standing.ratio = cost / allowed;
      standing.metric = budget.metric;
    }
  }
  return standing;
}

}  // namespace

Verdict judge_right(const Attempt& attempt, double max_points) {
  Verdict verdict = {"right",    false, points_for(share_right(attempt), max_points),
                     max_points, {},    {}};
  const std::vector<Entry>& entries = attempt.entries;
  const auto wrong = std::ranges::find_if(entries, is_wrong);
  if (attempt.outcome != Outcome::marked) {
    verdict.summary = summary_of(attempt.outcome);
    verdict.details = attempt.reason;
  } else if (wrong != entries.end() && wrong->trial) {
    verdict.summary = fmt::format("wrong on {} of {} inputs",
                                  std::ranges::count_if(entries, is_wrong), entries.size());
    verdict.details = fmt::format("The smallest input that fails is \"{}\":\n{}{}",
                                  wrong->input.name, input_text(wrong->input), wrong->trial->fault);
  } else {
    verdict.passed = true;
    verdict.summary = fmt::format("on {} inputs", std::ranges::count_if(entries, is_right));
  }
  return verdict;
}

Verdict judge_safe(const Attempt& attempt, double max_points) {
  const auto unsafe = std::ranges::find_if(attempt.entries, is_unsafe);
  if (unsafe != attempt.entries.end() && unsafe->trial) {
    const sim::Profile& profile = unsafe->trial->profile;
    const std::string_view kind = profile.hazards.empty() ? sim::name_of(profile.stop.kind)
                                                          : sim::name_of(profile.hazards[0].kind);
    return {"safe",
            false,
            0,
            max_points,
            fmt::format("{} on \"{}\"", kind, unsafe->input.name),
            sim::problems_text(profile)};
  }
  if (attempt.outcome != Outcome::marked) return not_judged("safe", max_points, "it runs");
  const double share = share_right(attempt);
  return {"safe",
          true,
          points_for(share, max_points),
          max_points,
          share < 1 ? "no hazards; the points count only for inputs that are right" : "no hazards",
          {}};
}

Verdict judge_efficient(const Lab& lab, const Attempt& attempt, double max_points) {
  const Costs recorded = read_costs(lab);
  std::string table = fmt::format("{:<43} {:>12} {:>12}\n", "", "yours", "budget");
  const auto workloads = std::ranges::count_if(attempt.entries, &Entry::is_workload);
  double earned = 0;
  double worst = 1;
  std::string summary = "within every budget";
  std::string explanation;
  for (const Entry& entry : attempt.entries) {
    if (!entry.is_workload || !entry.trial) continue;
    const Standing standing = standing_of(lab, recorded, entry);
    table += standing.rows;
    earned += std::clamp(2 - standing.ratio, 0.0, 1.0);
    if (standing.ratio <= worst) continue;
    worst = standing.ratio;
    summary = entry.too_slow() ? fmt::format("far too slow on \"{}\"", entry.input.name)
                               : fmt::format("{} on \"{}\": {:.2f} times the budget",
                                             name_of(standing.metric), entry.input.name, worst);
    explanation = fmt::format("\nOn \"{}\":\n{}", entry.input.name,
                              blame(entry.trial->profile, standing.metric));
  }
  const double share = earned / static_cast<double>(workloads);
  return {"efficient", worst <= 1, points_for(share, max_points),
          max_points,  summary,    table + explanation};
}

Verdict not_judged(std::string name, double max_points, std::string_view until) {
  return {std::move(name), false, 0, max_points, fmt::format("not judged until {}", until), {}};
}

}  // namespace marking
