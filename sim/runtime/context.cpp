#include "sim/runtime/context.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <utility>
#include <vector>

#include "sim/explain/estimate.hpp"
#include "sim/explain/hazard_text.hpp"
#include "sim/runtime/entry_points.hpp"
#include "sim/runtime/progress.hpp"

namespace sim::runtime {
namespace {

/// The problems that were printed because no observer took them.
struct Untaken {
  std::vector<Hazard> hazards;
  bool failed = false;
};

void flush_output() {
  const std::string output = std::exchange(the<Context>().output, {});
  std::fwrite(output.data(), 1, output.size(), stdout);
}

[[noreturn]] void exit_with_failure() {
  flush_output();
  std::cout.flush();
  std::fflush(nullptr);
  std::_Exit(EXIT_FAILURE);
}

/// Runs after the program's own destructors and `atexit` functions.
[[gnu::destructor]] void on_exit() {
  flush_output();
  if (!the<Untaken>().failed) return;
  std::fflush(stdout);
  std::fputs("warploops: the simulator found the problems above, so this run fails.\n", stderr);
  exit_with_failure();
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
  untaken.failed |= !hazards.empty() || !gpu_has_error_for(stop.kind);
}

cudaError_t fault_for(StopKind kind) {
  switch (kind) {
    case StopKind::none:
      return cudaSuccess;
    case StopKind::illegal_address:
    case StopKind::stack_overflow:
      return cudaErrorIllegalAddress;
    case StopKind::misaligned_address:
      return cudaErrorMisalignedAddress;
    case StopKind::assertion:
      return cudaErrorAssert;
    case StopKind::deadlock:
    case StopKind::budget:
      return cudaErrorLaunchTimeout;
    case StopKind::unsupported:
      return cudaErrorNotSupported;
    default:
      return cudaErrorLaunchFailure;
  }
}

cudaError_t stop_call(const std::string& message) {
  auto& context = the<Context>();
  const Stop stop = {.kind = StopKind::unsupported, .source = {}, .message = message};
  if (context.observer != nullptr) {
    context.observer->stopped(stop);
  } else {
    print_untaken({}, stop);
    exit_unless_gpu_has_error_for(stop);
  }
  return context.fault = cudaErrorNotSupported;
}

void advance_clock(const Operation& operation) {
  const double seconds = estimate(operation, device().options().multiprocessors).seconds;
  the<Context>().time += std::chrono::round<Picoseconds>(std::chrono::duration<double>(seconds));
}

}  // namespace

Device& device() {
  std::unique_ptr<Device>& device = the<Context>().device;
  if (!device) device = make_machine(scaled_to(Options().multiprocessors), show_progress);
  return *device;
}

void run(Launch launch, bool from_graph) {
  auto& context = the<Context>();
  if (context.fault != cudaSuccess) return;  // An earlier node of the same graph ended early.
  flush_output();
  launch.cold_cache = std::exchange(context.cold_cache, false);
  start_progress();
  LaunchReport report = device().launch(launch);
  end_progress();
  // Observers keep this for each of what may be very many small launches.
  std::erase_if(report.timing.multiprocessors, [](const Work& work) { return work.blocks == 0; });
  context.output = report.output;
  context.fault = fault_for(report.stop.kind);
  advance_clock({.from_graph = from_graph, .timing = report.timing});
  if (context.observer != nullptr) {
    context.observer->launched(report, from_graph);
  } else {
    print_untaken(report.hazards, report.stop);
    exit_unless_gpu_has_error_for(report.stop);
  }
}

void note(const Operation& operation) {
  advance_clock(operation);
  if (Observer* observer = the<Context>().observer) observer->moved(operation);
}

void refuse(cudaError_t error, const std::string& reason) {
  if (Observer* observer = the<Context>().observer) observer->refused(reason);
  throw Failure{error};
}

void unsupported(const std::string& what) {
  throw Failure{stop_call(what + " is not supported by the simulator. It needs a GPU.")};
}

cudaError_t error_for(const Error& error) {
  switch (error.code()) {
    case ErrorCode::invalid_value:
      return cudaErrorInvalidValue;
    case ErrorCode::invalid_configuration:
      // What a GPU answers depends on the runtime's version.
      return CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration;
    case ErrorCode::symbol_not_found:
      return cudaErrorSymbolNotFound;
    case ErrorCode::memory_allocation:
      return cudaErrorMemoryAllocation;
    case ErrorCode::cooperative_launch_too_large:
      return cudaErrorCooperativeLaunchTooLarge;
    default:
      return stop_call(error.what());
  }
}

void require_no_fault() { require(the<Context>().fault == cudaSuccess, the<Context>().fault); }

void synchronize() {
  flush_output();
  require_no_fault();
}

void report_untaken(const Profile& profile) { print_untaken(profile.hazards, profile.stop); }

void end_program(const std::string& message) {
  fmt::print(stderr, "warploops: {}\n", message);
  exit_with_failure();
}

}  // namespace sim::runtime

void sim::exit_unless_gpu_has_error_for(const Stop& stop) {
  if (!gpu_has_error_for(stop.kind)) runtime::exit_with_failure();
}
