#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/explain/profile.hpp"

namespace sim {

/// The name of a kind in reports: `illegal-address`, `budget` and so on.
std::string_view name_of(StopKind kind);

/// `file:line: kind`, the lines of source with the threads on them, and what to do about it.
/// Like all the text made in this folder, it ends in a newline and is wrapped to 100 columns.
std::string hazard_text(const Hazard& hazard, Level level = Level::hazard);

/// `file:line: title`, and that line of source.
std::string heading(const SourceLine& source, std::string_view title);

/// What happened, its cause and its cure.
std::string explanation(const Hazard& hazard);

/// The other lines that have a part in it, each once.
std::vector<Mention> mentions(const Hazard& hazard);

/// Why a launch ended early. Empty if it did not, or if a hazard tells the story.
std::string stop_text(const Stop& stop);

std::string notes_text(const Profile& profile);

/// Every hazard, then the stop. Empty for a clean run.
std::string problems_text(const Profile& profile);

}  // namespace sim
