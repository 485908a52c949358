#pragma once

/// \file
/// The rubric. docs/labs.md has it in words.

#include "grader/engine/attempt.hpp"

namespace marking {

/// Earns the share of the inputs on which the answer was right.
Verdict judge_right(const Attempt& attempt, double max_points);

/// Earns the same share, since doing nothing is safe too; but nothing if any input showed a hazard.
Verdict judge_safe(const Attempt& attempt, double max_points);

/// For a right and safe attempt. Each workload earns its share if it is within all its budgets,
/// and less the further the worst one is missed: nothing at twice the budget.
Verdict judge_efficient(const Lab& lab, const Attempt& attempt, double max_points);

/// A verdict that earns nothing, because it could not be reached.
Verdict not_judged(std::string name, double max_points, std::string_view until);

}  // namespace marking
