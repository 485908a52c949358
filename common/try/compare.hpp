#pragma once

#include <filesystem>
#include <optional>

#include "try/copy.hpp"

namespace copies {

/// Builds and runs the learner's `file` and a fresh copy, and prints them side by side: on the
/// simulator, and then on the card if one is in use. `size` replaces that of the last of these.
/// Returns whether the learner's is right, and throws if it does not build.
bool compare(const Copy& original, harness::Role role, const std::filesystem::path& file,
             std::optional<int> size);

}  // namespace copies
