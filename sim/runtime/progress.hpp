#pragma once

#include "sim/device.hpp"

namespace sim::runtime {

/// A launch begins.
void start_progress();

/// Says on standard error how far a launch has come, once it has taken a while: in place on a
/// terminal, and as an occasional line in a log.
void show_progress(const Progress& progress);

/// Takes the line off the terminal again.
void end_progress();

}  // namespace sim::runtime
