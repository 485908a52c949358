#pragma once

#include "sim/runtime/host/timeline.hpp"

namespace sim::runtime {

/// A launch that ends at `end` gets a note if the program reads a clock before and after it.
void launch_may_be_timed(CallSite launch, const Moment& end);

}  // namespace sim::runtime
