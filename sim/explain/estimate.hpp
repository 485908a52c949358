#pragma once

#include <cstdint>
#include <string_view>

#include "sim/device.hpp"
#include "sim/explain/profile.hpp"

namespace sim {

/// How many multiprocessors the card has that the model describes.
constexpr std::uint32_t h100_multiprocessors = 132;

/// Goes up when a change moves the estimates, so that stored ones can be told from current ones.
constexpr int time_model_version = 2;

/// `options`, changed to a slice of an H100: this many multiprocessors, with their share of the
/// L2 cache. Shrink the machine as much as the input, so that the input fills it as before.
Options scaled_to(std::uint32_t multiprocessors, Options options = {});

/// A time that a model worked out. It is no measurement: label it wherever it is shown.
struct Estimate {
  double seconds = 0;
  /// What most of that time is spent on: "launches", "latency", "instructions", "shared memory",
  /// "L1", "L2", "memory", "atomics" or "transfers".
  std::string_view bound;
};

/// The time of one operation on a slice of an H100: a fixed cost to start it, plus the longest of
/// the times that its chain of dependent instructions and each unit of the machine would need.
/// `multiprocessors` is the number that the operation ran with.
Estimate estimate(const Operation& operation, std::uint32_t multiprocessors);

/// A launch's share of the time of a machine that is kept full of such blocks. It ranks kernels as a
/// large input would, where this one leaves the machine idle.
Estimate estimate_if_full(const Timing& timing, std::uint32_t multiprocessors);

/// The time of all the operations, one after the other.
Estimate estimate(const Profile& profile, std::uint32_t multiprocessors);

}  // namespace sim
