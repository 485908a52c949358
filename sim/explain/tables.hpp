#pragma once

#include <cstdint>
#include <string>

#include "sim/explain/profile.hpp"

namespace sim {

/// The kernel's source, each line beside its counts.
std::string annotated_source(const KernelProfile& kernel);

/// One row of counts per kernel, with its estimated time.
std::string kernel_table(const Profile& profile, std::uint32_t multiprocessors);

/// The headings of a narrow table with one row of counts per profile, and the cells of such a row.
/// Neither ends its line.
std::string count_headings();
std::string count_cells(const Profile& profile);

}  // namespace sim
