#pragma once

#include <cstdint>
#include <string>

#include "sim/explain/profile.hpp"
#include "support/process.hpp"

namespace sim::command {

/// The report that `--json` writes. docs/simulator.md lists its fields.
std::string report_json(const Profile& profile, std::uint32_t multiprocessors,
                        const support::Outcome& outcome);

}  // namespace sim::command
