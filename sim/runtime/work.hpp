#pragma once

/// \file
/// Carrying out the device's work, and the host's waits for it.

#include <cstdint>
#include <vector>

#include "sim/explain/profile.hpp"
#include "sim/runtime/context.hpp"

namespace sim::runtime {

/// Where a piece of work runs.
struct Turn {
  Moment& moment;  ///< All that it waits for. Once it has run, this includes itself.
  bool from_graph = false;
};

/// While one lives, the runtime may touch managed and pinned memory and change what is watched.
class GuardLowered {
 public:
  GuardLowered();
  GuardLowered(const GuardLowered&) = delete;
  GuardLowered& operator=(const GuardLowered&) = delete;
  ~GuardLowered();
};

/// Runs a launch that the program asked for at `site`.
void run(Launch launch, const std::vector<std::uint32_t>& parameter_sizes, CallSite site,
         Turn turn);

/// Reports a job that needs a wait which it does not have.
void check_order(const Job& job, Turn turn);

/// Checks and books any other work, once it is done.
void record(Job job, Turn turn);
/// Likewise for work that takes time, of which the observer is told.
void record(Job job, Operation operation, Engine engine, Turn turn);

/// Tells the observer of something that is no work for the device.
void note(const Operation& operation);

/// The host waits. Fails the call if a launch has ended early.
void wait_for(const Moment& moment);
void wait_for_device();

/// Whether work has ended, for a program that asks without waiting. On a GPU the answer may be
/// either, so it is no the first time and yes the second, which counts as a wait.
bool has_ended(const Moment& moment);

}  // namespace sim::runtime
