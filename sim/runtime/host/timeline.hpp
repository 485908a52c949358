#pragma once

/// \file
/// The simulator runs each piece of work as soon as it is submitted. A GPU runs it at any time that
/// streams, events, graphs and the host's waits allow. This keeps track of what they do allow.

#include <array>
#include <chrono>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "sim/device.hpp"
#include "sim/runtime/host/call_site.hpp"

namespace sim::runtime {

/// Whole numbers, so that the time between two events does not depend on how late they are.
using Picoseconds = std::chrono::duration<std::int64_t, std::pico>;

/// All the work that is sure to have ended at some point: a vector clock. Work is numbered along
/// chains, in each of which one piece waits for the one before.
struct Moment {
  std::vector<std::uint64_t> ticks;  ///< By chain.
  Picoseconds time = {};             ///< When the last of it ends, by the estimate.

  std::uint64_t tick(std::size_t chain) const { return chain < ticks.size() ? ticks[chain] : 0; }
  bool includes(const Moment& other) const;
  void join(const Moment& other);
};

/// A launch, a copy or the like.
struct Job {
  std::string name;  ///< "the kernel `add`", "the copy".
  CallSite site;
  Footprint footprint = {};
  /// A `cudaMemcpy` from pageable memory returns a moment before its last bytes arrive.
  bool is_nearly_done = false;
  std::uint64_t tick = 0;
};

/// A job that may run at the same time as another access to the same bytes.
struct Overlap {
  const Job* job = nullptr;
  Address address = 0;
  std::size_t use = 0;  ///< The job's, a `Footprint::Use`.
  std::size_t other_use = 0;
};

/// The parts of a GPU that work side by side.
enum class Engine : std::uint8_t { compute, to_device, to_host };

class Timeline {
 public:
  /// What the host has waited for.
  const Moment& host() const { return host_; }
  /// All that was ever submitted.
  const Moment& everything() const { return everything_; }

  /// The jobs that may still be running at `moment`, and touch the same bytes where one writes.
  /// Two atomics do not count.
  std::vector<Overlap> overlaps(const Moment& moment, const Footprint& footprint) const;

  /// Moves `moment` past the time that a job takes. It has `share` of its engine meanwhile.
  void spend(Moment& moment, Picoseconds time, Engine engine, double share);
  /// Makes the job the next thing after `moment`, which then includes it.
  void add(Moment& moment, Job job);
  void wait_for(const Moment& moment);

  /// Calls `visit` for each job that the host has not waited for.
  template <class Visit>
  void for_each_pending(Visit visit) const {
    for (const std::deque<Job>& chain : pending_) {
      for (const Job& job : chain) visit(job);
    }
  }

 private:
  std::vector<std::deque<Job>> pending_;  ///< By chain, oldest first.
  Moment host_;
  Moment everything_;
  std::array<Picoseconds, 3> busy_until_ = {};  ///< By `Engine`.
  std::uint64_t pending_regions_ = 0;
};

/// The first byte that two lists have in common.
std::optional<Address> first_shared(const std::vector<Region>& a, const std::vector<Region>& b);

}  // namespace sim::runtime
