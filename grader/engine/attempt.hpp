#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "grader/engine/device_server.hpp"
#include "grader/engine/lab.hpp"

namespace marking {

/// One input, and what came of it.
struct Entry {
  Case input;
  bool is_workload = false;
  std::optional<Trial> trial{};  ///< Empty if the run did not get this far.

  /// A workload that was stopped is a matter of speed, and says nothing of right or safe.
  [[nodiscard]] bool too_slow() const {
    return is_workload && trial && trial->profile.stop.kind == sim::StopKind::budget;
  }
};

/// All that was seen of one submission, before it is judged.
struct Attempt {
  Outcome outcome = Outcome::marked;
  std::string reason;          ///< For any other outcome.
  std::vector<Entry> entries;  ///< The cases, smallest first, then the workloads.
  std::string host_output;
};

/// The lab's inputs for this seed, not yet tried.
std::vector<Entry> entries_of(const Lab& lab, std::uint64_t seed);

/// The text of a submission. Throws Halt unless it is a plain file of a lab's size.
std::string read_submission(const std::filesystem::path& file);

/// Compiles `file` and runs it on each of the lab's inputs, for as long as that makes sense.
Attempt attempt(const Lab& lab, const std::filesystem::path& file, std::uint64_t seed,
                const sandbox::Sandbox& sandbox);

}  // namespace marking
