#pragma once

/// \file
/// Builds a CUDA program that has its own `main`. Threads may build different objects at once.

#include <filesystem>

#include "sim/toolchain/commands.hpp"
#include "support/process.hpp"

namespace sim::command {

/// Whether it is C or C++, by its name. Any other file is compiled as CUDA.
bool is_host_source(const std::filesystem::path& file);

/// Compiles `source`, which may include the library. `flags` are nvcc's, and name the
/// architecture. `object` should lie in a temporary folder: a file is written beside it.
support::Outcome compile(const std::filesystem::path& source, const std::filesystem::path& object,
                         support::Words flags, support::Output output = support::Output::shown);

/// Links `object` for `run_on_simulator`, or for `support::run` on a GPU. One object serves both.
support::Outcome link(const std::filesystem::path& object, const std::filesystem::path& executable,
                      toolchain::Target target, support::Output output = support::Output::shown);

}  // namespace sim::command
