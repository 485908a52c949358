#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "harness/result.hpp"
#include "support/process.hpp"

namespace copies {

/// One run of a copy.
struct Run {
  harness::Result result;  ///< Right, wrong, or skipped if the device could not run it.
  std::string input{};     ///< As the program described it.
  std::string printed{};   ///< All else that it printed, but for its verdict.
};

/// Compiles a copy for the card that the chapters are built for.
support::Outcome compile(const std::filesystem::path& source, const std::filesystem::path& object,
                         support::Output output);

/// Links the compiled copy, and runs one call of it with the simulator's checks and counts.
Run run_on_simulator(const std::filesystem::path& object, int size, std::uint32_t multiprocessors);

/// Likewise on the card. Nothing here stops a kernel that hangs, so simulate it first.
Run run_on_gpu(const std::filesystem::path& object, int size);

}  // namespace copies
