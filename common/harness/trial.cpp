#include "harness/trial.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "gpu/check.hpp"
#include "gpu/scratch_scope.hpp"
#include "gpu/stopwatch.hpp"
#include "sim/explain/estimate.hpp"
#include "sim/runtime/session.hpp"

namespace harness {
namespace {

/// One step on one input. Whatever goes wrong comes back as a Mistake.
class Trial {
 public:
  Trial(const Step& step, Workload& workload, Result& result)
      : step_(step), workload_(workload), result_(result) {}

  Mistake run(gpu::Repeats repeats) {
    Mistake mistake;
    try {
      plan_ = step_.prepare(workload_);
      scratch_.keep();
      mistake = sim::simulating() ? simulate() : measure(repeats);
    } catch (const std::runtime_error& error) {
      mistake = error.what();
      cudaGetLastError();  // Reported now, so it must not be blamed on the next step.
    }
    // The simulator's word comes first: it names the cause, where an error names only the effect.
    if (sim::Profile rest = recording_.take(); !rest.clean()) result_.profile = std::move(rest);
    const Mistake hazard = result_.profile ? objection(*result_.profile) : std::nullopt;
    return hazard ? hazard : mistake;
  }

 private:
  void get_ready() {
    workload_.poison();
    scratch_.rewind();
    if (plan_.before) plan_.before();
  }

  Mistake judge() {
    gpu::finish();
    if (plan_.after) plan_.after();
    for (const auto& [name, figure] : step_.figures) result_.figures[name] = figure(workload_);
    gpu::finish();
    return step_.role == Role::limit ? std::nullopt : workload_.check();
  }

  Mistake measure(gpu::Repeats repeats) {
    get_ready();
    plan_.call();
    if (Mistake mistake = judge(); mistake || repeats.calls == 0) return mistake;

    result_.time = gpu::time_calls([this] { get_ready(); }, plan_.call, repeats,
                                   step_.runs_on_host ? gpu::time_on_host : gpu::time_on_device);

    const Mistake mistake = judge();
    return mistake ? "after the timing, " + *mistake : mistake;
  }

  Mistake simulate() {
    get_ready();
    result_.profile = recording_.take();  // Preparing must be clean too, but it is not counted.
    if (!result_.profile->clean()) return std::nullopt;

    sim::flush_cache();
    plan_.call();
    gpu::finish();
    result_.profile = recording_.take();
    if (step_.runs_on_host) {
      result_.remark = "runs on the host, so there is nothing to count";
    } else {
      const sim::Estimate estimate =
          sim::estimate(*result_.profile, sim::options().multiprocessors);
      result_.time = Time{.seconds = estimate.seconds, .calls = 1};
    }
    return judge();
  }

  const Step& step_;
  Workload& workload_;
  Result& result_;
  sim::Recording recording_;
  gpu::ScratchScope scratch_;
  Plan plan_;
};

Verdict verdict_on(Role role, bool failed) {
  if (role == Role::flawed) return failed ? Verdict::exposed : Verdict::lucky;
  if (failed) return Verdict::wrong;
  return role == Role::limit ? Verdict::unchecked : Verdict::right;
}

}  // namespace

Mistake objection(const sim::Profile& profile) {
  if (!profile.hazards.empty()) {
    const sim::Hazard& hazard = profile.hazards.front();
    return fmt::format("{} at {}:{}", sim::name_of(hazard.kind),
                       std::filesystem::path(hazard.source.file).filename().string(),
                       hazard.source.line);
  }
  if (profile.stop) return profile.stop.message;
  return std::nullopt;
}

std::string why_skipped(const Step& step) {
  if (!sim::simulating() && !step.runs_on_gpu)
    return "could hang a card: see it fail with --device sim";
  return step.why_unavailable ? step.why_unavailable() : "";
}

Result check_and_time(const Step& step, Workload& workload, gpu::Repeats repeats) {
  Result result{step.name, step.role, Verdict::skipped, why_skipped(step)};
  if (!result.remark.empty()) return result;

  const Mistake mistake = Trial(step, workload, result).run(repeats);
  result.verdict = verdict_on(step.role, mistake.has_value());
  if (mistake) {
    result.remark = *mistake;
    result.time.reset();  // How fast a wrong answer came is of no interest.
  }
  return result;
}

std::string too_slow(const Step& step, Workload& workload) {
  constexpr double most_seconds = 1;
  constexpr double most_simulated_instructions = 1e8;  // A few seconds' worth.

  const Work work = workload.work();
  const double warp_instructions =
      (work.items * work.instructions_per_item + work.other_instructions) / 32;
  if (sim::simulating() && warp_instructions > most_simulated_instructions) {
    return "slow to simulate at this size: --benchmark_filter can pick it out";
  }
  const Forecast forecast = step.forecast ? step.forecast(workload) : Forecast{};
  if (forecast.seconds <= most_seconds) return {};
  return fmt::format("{}, an estimated {:.0f} s", forecast.cause, forecast.seconds);
}

}  // namespace harness
