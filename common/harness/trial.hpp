#pragma once

#include "gpu/stopwatch.hpp"
#include "harness/result.hpp"
#include "harness/step.hpp"

namespace harness {

/// What the simulator holds against a run.
Mistake objection(const sim::Profile& profile);

/// Why this device or this build cannot run the step. Empty if it can.
std::string why_skipped(const Step& step);

/// Checks a step, times it, and checks it again. On the simulator it runs once, with the hazard
/// checks, and its time is an estimate.
Result check_and_time(const Step& step, Workload& workload, gpu::Repeats repeats);

/// Only checks it.
inline Result check(const Step& step, Workload& workload) {
  return check_and_time(step, workload, {.calls = 0});
}

/// Why the step would take too long on this input. Empty if it would not.
std::string too_slow(const Step& step, Workload& workload);

}  // namespace harness
