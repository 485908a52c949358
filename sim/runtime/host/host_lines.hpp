#pragma once

#include <vector>

#include "sim/report.hpp"

namespace sim::runtime {

/// The source lines of an instruction of this process: its own, then those of the calls that were
/// inlined to get there. None for code that was compiled without `-g1`.
std::vector<SourceLine> lines_at(const void* instruction);

}  // namespace sim::runtime
