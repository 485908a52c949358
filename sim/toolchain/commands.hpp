#pragma once

/// \file
/// How a learner's CUDA file becomes a program. `sim`, `try`, `check` and `grade` all build with
/// these commands, so what compiles for one compiles for the others.

#include <cstdint>
#include <filesystem>

#include "support/process.hpp"

namespace toolchain {

/// Where a program's kernels are to run.
enum class Target : std::uint8_t { simulator, gpu };

/// `flags` name the architecture, and may name another `-std`, `-O` or `-ccbin`. nvcc puts both
/// paths into shell commands, so neither may be a name that a user chose.
support::Words compile_command(const std::filesystem::path& source,
                               const std::filesystem::path& object, const support::Words& flags);

/// `inputs` are objects, archives and any flags for the linker. For the simulator, one of them has
/// to define `sim::runtime::lines_at`.
support::Words link_command(const support::Words& inputs, const std::filesystem::path& executable,
                            Target target);

}  // namespace toolchain
