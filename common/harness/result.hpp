#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/stopwatch.hpp"
#include "harness/step.hpp"
#include "sim/explain/profile.hpp"

namespace harness {

enum class Verdict : std::uint8_t {
  right,
  wrong,      ///< Fails the run.
  exposed,    ///< A flawed step that failed, as it should.
  lucky,      ///< A flawed step that got away with it on this input.
  unchecked,  ///< A limit.
  skipped,
};

/// Measured on a GPU, estimated on the simulator.
using gpu::Time;

/// What became of one step on one input.
struct Result {
  std::string step;
  Role role = Role::step;
  Verdict verdict = Verdict::skipped;
  std::string remark{};  ///< Why it failed, or was skipped.
  std::optional<Time> time{};
  std::map<std::string, double> figures{};  ///< Those that the step reports about itself.
  std::optional<sim::Profile> profile{};    ///< On the simulator.
};

/// The results on one input.
struct Section {
  std::string name;
  std::string description;
  Work work;
  std::vector<Result> results{};

  /// The time of the step with this name, if it has one.
  std::optional<double> seconds(std::string_view step) const;
  /// The quickest result that `admits` lets in, or null.
  const Result* fastest(bool (*admits)(Role)) const;
};

/// The results of one question.
using Table = std::vector<Section>;

/// Whether steps of this role are ours, and right: the ones that a reader could choose from.
inline bool is_rung(Role role) { return role == Role::step || role == Role::final; }

}  // namespace harness
