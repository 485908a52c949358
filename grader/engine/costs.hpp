#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "grader/engine/lab.hpp"
#include "sim/explain/profile.hpp"

namespace marking {

/// `modelled time`, `store sectors` and so on.
std::string_view name_of(Metric metric);

/// What a call of `solve` cost. Time is in microseconds.
double cost_of(const sim::Profile& profile, Metric metric);

/// A cost with its unit, if it has one.
std::string cost_text(double cost, Metric metric);

/// Where most of a cost comes from: the launches, the advice, and a lane map if lanes are the cause.
std::string blame(const sim::Profile& profile, Metric metric);

/// What the solution cost, by the name of the workload and then of the metric.
using Costs = std::map<std::string, std::map<std::string, double>>;

/// The most that a workload may cost. Throws if the lab has no record of it.
double allowance(const Lab& lab, const Costs& recorded, const Case& workload, Budget budget);

Costs read_costs(const Lab& lab);
void write_costs(const Lab& lab, Costs costs);

/// Records the costs anew if another version of the time model made them.
void keep_costs_current(const Lab& lab, const sandbox::Sandbox& sandbox);

/// Runs the lab's solution. Throws, with the feedback, unless that is right and safe.
Costs measure_solution(const Lab& lab, const sandbox::Sandbox& sandbox);

}  // namespace marking
