#pragma once

/// \file
/// The program under `course sim` tells its parent of each operation as it happens, down a pipe,
/// one line each. However the program ends, the parent has all that it did until then.

#include <string>
#include <string_view>

#include "sim/device.hpp"
#include "sim/explain/profile.hpp"

namespace sim::command {

/// The environment variable that hands the program its `Assignment`.
constexpr const char* assignment_variable = "WARPLOOPS_JOURNAL";

struct Assignment {
  int descriptor = -1;  ///< The pipe.
  Options options;
};

std::string to_text(const Assignment& assignment);
Assignment parse_assignment(std::string_view text);

std::string launch_entry(const LaunchReport& report, bool from_graph);
std::string move_entry(const Operation& operation);
std::string refusal_entry(const std::string& reason);
std::string stop_entry(const Stop& stop);
std::string finding_entry(const Hazard& hazard, Level level);

/// Adds an entry to a profile. One that was cut short by a crash is left out.
void replay(std::string_view entry, Profile& profile);

}  // namespace sim::command
