#pragma once

/// \file
/// From the files and flags of `./course sim` to a program that runs on the simulator.

#include <filesystem>
#include <optional>

#include "sim/toolchain/flags.hpp"

namespace sim::command {

/// Whether it is an object file or a library, by its name.
bool is_compiled(const std::filesystem::path& file);

/// Builds in `folder`, which is empty, and returns the program. If the one file in `given` is a
/// program already, that is it. The compiler's messages go to standard error.
std::optional<std::filesystem::path> build_program(const toolchain::Flags& given,
                                                   const std::filesystem::path& folder);

}  // namespace sim::command
