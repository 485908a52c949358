#pragma once

#include <string>
#include <string_view>

#include "sim/explain/profile.hpp"

namespace sim {

/// The name of a kind in reports: `illegal-address`, `budget` and so on.
std::string_view name_of(StopKind kind);

/// `file:line: kind`, the lines of source with the threads on them, and what to do about it.
/// Like all the text made in this folder, it ends in a newline and is wrapped to 100 columns.
std::string hazard_text(const Hazard& hazard);

/// Why a launch ended early. Empty if it did not, or if a hazard tells the story.
std::string stop_text(const Stop& stop);

/// Every hazard, then the stop. Empty for a clean run.
std::string problems_text(const Profile& profile);

}  // namespace sim
