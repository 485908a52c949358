#pragma once

/// \file
/// Where what the runtime finds goes: to the observer if there is one, and else to standard error.

#include <string>

#include "sim/explain/profile.hpp"

namespace sim::runtime {

void report(const Hazard& hazard, Level level = Level::hazard);
void report(const LaunchReport& launch, bool from_graph);
void report(const Stop& stop);

/// Only observers are told of notes, so without one there is no need to look for them.
bool wants_notes();

/// Prints problems that no observer took, and sees to a non-zero exit status.
void report_untaken(const Profile& profile);

/// From now on, the program's end is checked: for output that it did not wait for, errors that it
/// did not fetch, and leaks.
void watch_for_the_end();

/// The process is about to be killed. What is reported from now on gets out before that.
void prepare_to_die();

/// Prints `message`, and ends the process with a non-zero status.
[[noreturn]] void end_program(const std::string& message);

}  // namespace sim::runtime
