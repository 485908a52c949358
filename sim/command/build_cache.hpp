#pragma once

/// \file
/// Keeps what the compiler and the linker made, so that an unchanged program is not built again.
/// An entry is one file, written whole or not at all, so any number of runs may share the cache.

#include <cstdint>
#include <filesystem>
#include <functional>

#include "support/process.hpp"

namespace sim::command {

/// What one run of the compiler or the linker came to.
struct BuildStep {
  support::Outcome outcome;
  support::Words read{};    ///< The files that it depends on.
  support::Words rivals{};  ///< Files that it would depend on, if they were there.
};

class BuildCache {
 public:
  /// The one in the build folder, or in the folder that WARPLOOPS_PROGRAM_CACHE names.
  BuildCache();
  BuildCache(std::filesystem::path folder, std::uintmax_t max_bytes);

  /// Gets `product` from the cache, with the warnings that came with it, if none of its files has
  /// changed. Else `build` has to write it. `recipe` is all that it depends on besides files.
  support::Outcome make(const support::Words& recipe, const std::filesystem::path& product,
                        const std::function<BuildStep()>& build) const;

 private:
  /// Removes the entries that were used longest ago, until the rest fit.
  void trim() const;

  std::filesystem::path folder_;
  std::uintmax_t max_bytes_;
};

}  // namespace sim::command
