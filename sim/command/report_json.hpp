#pragma once

#include <cstdint>
#include <string>

#include "sim/explain/profile.hpp"

namespace sim::command {

/// How a run of `course sim` came out.
struct Outcome {
  int exit_code = 0;   ///< Of `course sim` itself.
  std::string ending;  ///< What became of the program: "exited with status 0", "did not build".
};

/// The report that `--json` writes. docs/simulator.md lists its fields.
std::string report_json(const Profile& profile, std::uint32_t multiprocessors,
                        const Outcome& outcome);

}  // namespace sim::command
