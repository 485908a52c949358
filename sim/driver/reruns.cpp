#include "sim/driver/reruns.hpp"

#include <algorithm>

namespace sim::machine {
namespace {

/// In warp instructions: a launch is short up to the first, and a kernel's short launches are tried
/// in other schedules until they have taken the second.
constexpr std::uint64_t short_launch = 1 << 17;
constexpr std::uint64_t most_effort = 1 << 19;
constexpr std::uint64_t long_enough = 1 << 24;
constexpr std::uint64_t cost_of_starting = 1 << 12;

constexpr Schedule other_schedules[] = {{true, true, Schedule::seldom},
                                        {false, false, Schedule::before_flags},
                                        {true, true, Schedule::before_flags},
                                        {false, false, Schedule::at_random}};

/// NVIDIA's own scans take no ticket: they rely on the order in which its hardware starts blocks.
bool is_nvidias(std::string_view kernel) {
  return kernel.starts_with("_ZN3cub") || kernel.starts_with("_ZN6thrust");
}

/// The runs of one launch. Between them, memory is as it was before the first.
class Reruns {
 public:
  Reruns(Hardware& hardware, const DecodedKernel& kernel, const Launch& launch, const Run& first,
         std::uint64_t executed)
      : hardware_(hardware), kernel_(kernel), launch_(launch), run_(first) {
    run_.is_rerun = true;
    run_.budget = (2 * executed) + short_launch;
  }

  /// Makes a note of each finding whose value is dropped.
  void settle(const Schedule& schedule, Doubts& doubts, std::vector<Finding>& findings) {
    if (!doubts.any_open()) return;
    doubts.start_following();
    if (!run(schedule, doubts).is_whole) return;
    for (Finding& finding : findings) {
      if (!doubts.was_dropped(finding.key)) continue;
      finding.is_note = true;
      finding.hazard.advice = "In this run the value reaches no store, address or branch.";
    }
  }

  /// Adds what the schedule shows beyond what is known. Returns what that cost.
  std::uint64_t explore(const Schedule& schedule, std::vector<Finding>& known) {
    Doubts doubts;
    Outcome outcome = run(schedule, doubts);
    std::erase_if(outcome.findings, [&](const Finding& finding) {
      const auto same = std::ranges::find(known, finding.key, &Finding::key);
      if (same != known.end()) doubts.confirm(finding.key);
      if (same != known.end() && !same->is_note && same->cure < finding.cure) {
        *same = finding;
        same->hazard.message.insert(0, in_another_order);
      }
      return same != known.end();
    });
    if (outcome.is_whole) settle(schedule, doubts, outcome.findings);
    for (Finding& finding : outcome.findings) {
      finding.hazard.message.insert(0, in_another_order);
      known.push_back(std::move(finding));
    }
    return outcome.executed + cost_of_starting;
  }

 private:
  static constexpr const char* in_another_order = "In another order of the blocks and warps: ";

  struct Outcome {
    std::vector<Finding> findings;
    std::uint64_t executed = 0;
    bool is_whole = false;
  };

  Outcome run(const Schedule& schedule, Doubts& doubts) {
    run_.schedule = schedule;
    Grid grid(hardware_, kernel_, launch_, run_, doubts);
    const Stop stop = grid.run().stop;
    grid.trail.swap();
    Outcome outcome = {grid.hazards.take(), grid.executed(), !stop};
    // Cards do start blocks in rising order. `BlockOrder::reverse` is for not relying on that.
    if (stop.kind == StopKind::deadlock && schedule.reverses_blocks && !grid.has_started_all()) {
      outcome.findings.pop_back();
    }
    return outcome;
  }

  Hardware& hardware_;
  const DecodedKernel& kernel_;
  const Launch& launch_;
  Run run_;
};

/// CUB's and Thrust's look-back relies on more than the memory model promises, and nobody who calls
/// it can change that.
void excuse_library(std::vector<Finding>& findings) {
  for (Finding& finding : findings) {
    Hazard& hazard = finding.hazard;
    if (hazard.kind != HazardKind::race || !ptx::is_in_toolkit(hazard.source.file) || !ptx::is_in_toolkit(hazard.other.file)) continue;
    finding.is_note = true;
    hazard.advice = "Both are in the library. Check only that this call allows its arrays to overlap, if they do.";
  }
}

void add_findings(LaunchReport& report, const std::vector<Finding>& findings) {
  for (const Finding& finding : findings) {
    // A read that came too early found nothing written, but it is the wait that needs mending.
    const std::uint32_t line = finding.key.first_line;
    const auto is_cause = [&](const Finding& race) {
      return race.key.kind == HazardKind::race && (finding.is_note || !race.is_note) &&
             (race.key.first_line == line || race.key.second_line == line);
    };
    if (finding.key.kind == HazardKind::uninitialised_read &&
        std::ranges::any_of(findings, is_cause)) {
      continue;
    }
    (finding.is_note ? report.notes : report.hazards).push_back(finding.hazard);
  }
}

}  // namespace

LaunchReport run_and_rerun(Hardware& hardware, const DecodedKernel& kernel, const Launch& launch,
                           Run run, Effort& effort) {
  const Options& options = hardware.options;
  run.budget = options.launch_budget;
  run.schedule.reverses_blocks =
      options.block_order == BlockOrder::reverse && !is_nvidias(kernel.name);
  run.screens = options.checks && !effort.needs_race_check && hardware.heap_bytes == 0 &&
                RaceScreen::suits(kernel.habits);
  Doubts doubts;
  auto grid = std::make_unique<Grid>(hardware, kernel, launch, run, doubts);
  LaunchReport report = grid->run();
  const std::uint64_t cycles = report.timing.path_cycles + grid->stalled_cycles;
  run.screens = false;
  if (grid->screen && grid->screen->is_in_doubt()) {
    effort.needs_race_check = true;
    grid->trail.swap();
    doubts = {};
    Run again = run;
    again.is_rerun = true;
    // An endless loop has shown its races long before its end.
    if (report.stop.kind == StopKind::budget)
      again.budget = std::min(grid->executed(), long_enough);
    grid = std::make_unique<Grid>(hardware, kernel, launch, again, doubts);
    if (const Stop stop = grid->run().stop; !report.stop) report.stop = stop;
  }
  std::vector<Finding> findings = grid->hazards.take();

  if (std::exchange(effort.cold_start, hardware.cold_starts) != hardware.cold_starts)
    effort.instructions = 0;
  // Without an atomic or volatile read, what happens before what does not depend on the schedule.
  const bool explores = kernel.habits.has_sync_reads && !is_nvidias(kernel.name) &&
                        grid->executed() <= short_launch && effort.instructions < most_effort;
  if (options.checks && !report.stop && grid->trail.can_undo() && (explores || doubts.any_open())) {
    Reruns reruns(hardware, kernel, launch, run, grid->executed());
    grid->trail.swap();
    reruns.settle(run.schedule, doubts, findings);
    for (const Schedule& schedule : other_schedules) {
      if (explores) effort.instructions += reruns.explore(schedule, findings);
    }
    grid->trail.swap();
  }
  if (is_nvidias(kernel.name) && kernel.habits.has_sync_reads) excuse_library(findings);
 add_findings(report, findings);
 hardware.cycles += cycles;
  return report;
}

}  // namespace sim::machine
