#pragma once

/// \file
/// What to change in a kernel. A finding's gain comes from asking the time model again, with that one
/// cost taken away, so it is an estimate and a best case.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sim/explain/profile.hpp"

namespace sim {

enum class Cause : std::uint8_t {
  divergence,
  uncoalesced_loads,
  uncoalesced_stores,
  bank_conflicts,
  queued_atomics,
  imbalance,
  few_threads,
  many_launches,
};

/// `divergence`, `bank-conflicts` and so on.
std::string_view name_of(Cause cause);

struct Finding {
  Cause cause = Cause::divergence;
  SourceLine source;
  double gain = 1;      ///< How many times as fast the kernel could be.
  std::string message;  ///< What was counted, and the cure.
  std::string_view lesson;  ///< A page, from the course's folder.
};

/// All the launches of one kernel.
struct Advice {
  double seconds = 0;
  double seconds_if_full = 0;  ///< See `estimate_if_full`.
  bool leaves_card_idle = false;  ///< The input is too small for `seconds` to rank it.
  std::string_view bound;  ///< What most of the time is spent on: on a full card, if it leaves this one idle.
  std::vector<Finding> findings;  ///< The few that matter: the kernel's by their gain, then the launch's.

  bool blames_lanes() const;
};

/// `kernel` indexes `profile.kernels`.
Advice advise(const Profile& profile, std::size_t kernel, std::uint32_t multiprocessors);

/// What bounds the kernel, and each finding with its line of source.
std::string advice_text(const KernelProfile& kernel, const Advice& advice);

}  // namespace sim
