#include "sim/runtime/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <map>
#include <utility>
#include <vector>

#include "sim/explain/hazard_text.hpp"
#include "sim/runtime/context.hpp"
#include "sim/runtime/failed_calls.hpp"
#include "sim/runtime/output.hpp"

namespace sim::runtime {
namespace {

/// The problems that were printed because no observer took them.
struct Untaken {
  std::vector<Hazard> hazards;
  bool failed = false;
};

int exit_status = EXIT_SUCCESS;

[[noreturn]] void exit_with_failure() {
  settle_failed_calls(false);
  flush_all_output();
  std::cout.flush();
  std::fflush(nullptr);
  std::_Exit(EXIT_FAILURE);
}

void print_untaken(const std::vector<Hazard>& hazards, const Stop& stop) {
  auto& untaken = the<Untaken>();
  for (const Hazard& hazard : hazards) {
    const auto is_repeat = [&](const Hazard& known) { return same_bug(known, hazard); };
    if (std::ranges::any_of(untaken.hazards, is_repeat)) continue;
    untaken.hazards.push_back(hazard);
    fmt::print(stderr, "{}", hazard_text(hazard));
  }
  fmt::print(stderr, "{}", stop_text(stop));
  untaken.failed |= !hazards.empty() || stop;
}

void report_leaks() {
  struct Leak {
    std::uint64_t allocations = 0;
    std::uint64_t bytes = 0;
  };
  std::map<std::pair<std::string, std::uint32_t>, Leak> by_line;
  for (const auto& [base, allocation] : context().allocations.live()) {
    if (allocation.origin == Allocation::variable) continue;
    const SourceLine source = allocation.allocated.line();
    Leak& leak = by_line[{source.file, source.line}];
    leak = {leak.allocations + 1, leak.bytes + allocation.region.bytes};
  }
  for (const auto& [source, leak] : by_line) {
    const bool is_single = leak.allocations == 1;
    report({.kind = HazardKind::leak,
            .source = {source.first, source.second},
            .message = is_single ? fmt::format("These {} bytes are never freed.", leak.bytes)
                                 : fmt::format("{} allocations from this line, of {} bytes in all, "
                                               "are never freed.",
                                               leak.allocations, leak.bytes),
            .advice =
                is_single ? "" : "In a loop, that fills the card: free each after its last use."},
           Level::note);
  }
}

/// Runs after the program's own destructors and `atexit` functions.
[[gnu::destructor]] void check_the_end() {
  const std::scoped_lock lock(context().mutex);
  settle_failed_calls(exit_status == EXIT_SUCCESS);
  // A program that gives up has a reason of its own, which these would only bury.
  if (exit_status == EXIT_SUCCESS && context().fault == cudaSuccess) {
    report_lost_output();
    if (wants_notes()) report_leaks();
  }
  flush_all_output();
  if (!the<Untaken>().failed) return;
  std::fflush(stdout);
  std::fputs("warploops: the simulator found the problems above, so this run fails.\n", stderr);
  exit_with_failure();
}

}  // namespace

void report(const Hazard& hazard, Level level) {
  if (context().observer != nullptr) {
    context().observer->found(hazard, level);
  } else if (level == Level::hazard) {
    print_untaken({hazard}, {});
  }
}

void report(const LaunchReport& launch, bool from_graph) {
  if (context().observer != nullptr) return context().observer->launched(launch, from_graph);
  print_untaken(launch.hazards, launch.stop);
  exit_unless_gpu_has_error_for(launch.stop);
}

void report(const Stop& stop) {
  if (context().observer != nullptr) return context().observer->stopped(stop);
  print_untaken({}, stop);
  exit_unless_gpu_has_error_for(stop);
}

bool wants_notes() { return context().observer != nullptr; }

void report_untaken(const Profile& profile) { print_untaken(profile.hazards, profile.stop); }

void watch_for_the_end() {
  on_exit([](int status, void*) { exit_status = status; }, nullptr);
}

void prepare_to_die() {
  Observer*& observer = context().observer;
  if (observer != nullptr && !observer->outlives_program()) observer = nullptr;
  settle_failed_calls(false);
}

void end_program(const std::string& message) {
  fmt::print(stderr, "warploops: {}\n", message);
  exit_with_failure();
}

}  // namespace sim::runtime

void sim::exit_unless_gpu_has_error_for(const Stop& stop) {
  if (!gpu_has_error_for(stop.kind)) runtime::exit_with_failure();
}
