#pragma once

#include <cstdint>
#include <string>

#include "sim/explain/profile.hpp"

namespace sim {

/// The kernel's source, each line beside its counts.
std::string annotated_source(const KernelProfile& kernel);

/// One row of counts per kernel, with its estimated time.
std::string kernel_table(const Profile& profile, std::uint32_t multiprocessors);

}  // namespace sim
