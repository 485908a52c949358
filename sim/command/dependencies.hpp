#pragma once

/// \file
/// The files that a step of the build has read.

#include <filesystem>

#include "support/process.hpp"

namespace sim::command {

/// Reads the rule for make that nvcc or the linker wrote. It leaves out temporary files: those
/// that lie beside the rule, and those that nvcc made.
support::Words read_dependencies(const std::filesystem::path& rule);

/// Where a new file would be found in place of one of `files`, if `folders` are searched for them.
support::Words rivals_of(const support::Words& files, const support::Words& folders);

}  // namespace sim::command
