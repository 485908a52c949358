#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "harness/plan.hpp"
#include "harness/workload.hpp"

/// Registers a step's `launch` or `prepare` under a name, as in `ragged::STEP("tree",
/// tree::launch)`. `ragged::step` does the work. The macro only hands it the function twice: as
/// text, for the learner's copy, and in a lambda, since a template cannot be passed as it is.
#define STEP(name, ...) \
  step(name, #__VA_ARGS__, [](const auto&... arguments) { return __VA_ARGS__(arguments...); })

namespace harness {

enum class Role : std::uint8_t {
  step,    ///< A rung of the ladder.
  flawed,  ///< Wrong on purpose.
  final,   ///< The library's call, with its defaults.
  peer,    ///< The vendor's library.
  limit,   ///< Only the work that cannot be avoided. It has no answer to check.
};

/// The role as it is labelled in the JSON.
std::string_view name_of(Role role);

/// A guess at how long a step would run on a GPU, and what would take that long. It only decides
/// what to skip, so a factor of three is no matter.
struct Forecast {
  double seconds = 0;
  std::string cause;
};

constexpr double launch_seconds = 3.5e-6;

/// The forecast for `count` of `what`, one after the other.
Forecast repeating(std::int64_t count, double seconds_each, const char* what);

/// One way to solve a problem: all that it takes to run it, time it, test it and copy it out.
struct Step {
  std::string name;
  std::function<Plan(const Workload&)> prepare;
  std::string code{};  ///< As registered: `FILE::launch`, where FILE.cuh is in a chapter's folder.
  std::string main_template{};  ///< The rest of its copy's `main`: a path below common/problems.

  Role role = Role::step;
  Forecast (*forecast)(const Workload&) = nullptr;
  std::string (*why_unavailable)() = nullptr;
  std::map<std::string, std::function<double(const Workload&)>> figures{};
  std::string copy_input{};
  bool runs_on_host = false;
  bool runs_on_gpu = true;
  bool fails_on_gpu = true;  ///< Of a flawed step: whether a GPU is sure to expose it.

  /// Wrong on purpose. One of its question's inputs must expose it.
  Step flawed() &&;
  /// Likewise, for a flaw that a GPU may well let through.
  Step caught_by_simulator() &&;
  /// Likewise, for a flaw that could hang a GPU.
  Step only_on_simulator() &&;
  Step library() &&;
  Step peer() &&;

  /// Timed by the host's clock instead of the device's.
  Step on_host() &&;
  /// Lets the run skip this step where it would take seconds.
  Step slow_when(Forecast (*guess)(const Workload&)) &&;
  /// `reason` says why this card or this build cannot run the step, or is empty if it can.
  Step unless(std::string (*reason)()) &&;
  /// The learner's copy gets the first of the step's inputs with this in its name.
  Step tried_on(std::string input) &&;

  /// A figure that the step works out about itself after a call, by its function of that name.
  template <class Job>
  Step reporting(const std::string& figure, double (*function)(const Job&)) && {
    figures[figure] = [=](const Workload& workload) { return function(job_of<Job>(workload)); };
    return std::move(*this);
  }
};

/// A problem's `step`, which STEP calls.
template <class Job>
struct StepMaker {
  const char* main_template;

  template <class Function>
  Step operator()(const char* name, const char* code, Function function) const {
    const auto prepare = [=](const Workload& input) {
      return plan_of(function, job_of<Job>(input));
    };
    return {name, prepare, code, main_template};
  }
};

/// The step that runs its input's limit.
const Step& limit_step();

}  // namespace harness
