#pragma once

#include <cstdint>

#include "sim/machine/grid.hpp"

namespace sim::machine {

/// How many warp instructions have gone into trying other schedules of one kernel.
struct Effort {
  std::uint64_t instructions = 0;
  std::uint64_t cold_start = 0;   ///< It starts from 0 again after each.
  bool needs_race_check = false;  ///< The screen has been in doubt about it.
};

/// Runs a launch. Where that leaves a question open, it undoes the launch and runs it again: to see
/// whether a doubtful value is used, or whether another schedule has a race that this one hid.
/// Memory, counts and times are those of the first run.
LaunchReport run_and_rerun(Hardware& hardware, const DecodedKernel& kernel, const Launch& launch,
                           Run run, Effort& effort);

}  // namespace sim::machine
