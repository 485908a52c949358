#pragma once

#include <filesystem>
#include <optional>

#include "harness/result.hpp"
#include "try/copy.hpp"

namespace copies {

/// Builds and runs the learner's `file` and a fresh copy, and prints them side by side: on the
/// simulator, and then on the card if one is in use. `size` replaces that of the last of these.
/// Returns the verdict on the learner's, and throws if it does not build.
harness::Verdict compare(const Copy& original, harness::Role role,
                         const std::filesystem::path& file, std::optional<int> size);

}  // namespace copies
