#pragma once

/// \file
/// What kernels print. A GPU holds it back until the host waits, and so does the simulator.

#include "sim/report.hpp"
#include "sim/runtime/host/timeline.hpp"

namespace sim::runtime {

/// Takes the output of a launch that ends at `end`.
void hold_output(const LaunchReport& launch, const Moment& end, CallSite site);

/// Prints what the host has waited for.
void flush_output();
void flush_all_output();

/// The program ends. What it has not waited for is dropped, as on a GPU, and reported.
void report_lost_output();

}  // namespace sim::runtime
