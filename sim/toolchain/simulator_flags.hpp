#pragma once

/// \file
/// How flags that were written for a GPU change for the simulator.

#include "sim/toolchain/flags.hpp"

namespace toolchain {

/// What to add to `given`, so that the simulator can read the PTX and name source lines.
Flags flags_for_reports(const Flags& given);

/// `flags` with one architecture, and without what would hide the PTX or link NVIDIA's libraries.
Flags for_simulator(Flags flags);

}  // namespace toolchain
