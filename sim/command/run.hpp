#pragma once

#include "sim/device.hpp"
#include "sim/explain/profile.hpp"
#include "support/process.hpp"

namespace sim::command {

/// One run of a program on the simulator.
struct Simulation {
  /// The exit code is 1 in place of 0 after a hazard or a stop. Where a GPU would have hung, the
  /// ending is "was stopped".
  support::Outcome outcome;
  Profile profile{};  ///< All that it did, however it ended.
};

/// `words` are a program that was built for the simulator, and its arguments. Threads may run
/// several at once.
Simulation run_on_simulator(const support::Words& words, const Options& options,
                            support::Output output = support::Output::shown);

}  // namespace sim::command
