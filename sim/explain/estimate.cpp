#include "sim/explain/estimate.hpp"

#include <algorithm>
#include <map>
#include <vector>

namespace sim {
namespace {

// The whole card.
constexpr double cycles_per_second = 1.755e9;
constexpr std::uint64_t l2_bytes = 50 << 20;
constexpr double memory_bytes_per_second = 3.0e12;
constexpr double host_bytes_per_second = 25e9;
constexpr double launch_seconds = 3.5e-6;
constexpr double graph_node_seconds = 0.9e-6;
constexpr double seconds_to_make_graph_node = 4.0e-6;
constexpr double atomics_per_cycle_at_one_slice = 0.78;

// What one multiprocessor does in a cycle.
constexpr double instructions_per_cycle = 4;
constexpr double integer_instructions_per_cycle = 2;
constexpr double double_instructions_per_cycle = 2;
constexpr double special_instructions_per_cycle = 0.5;
constexpr double shared_passes_per_cycle = 1;
constexpr double l1_passes_per_cycle = 1;
constexpr double l2_ticks_per_cycle = 10;
constexpr double blocks_per_cycle = 1.0 / 150;

constexpr std::uint64_t sector_bytes = 32;

Estimate at_rate(std::uint64_t count, double per_cycle, std::string_view bound) {
  return {static_cast<double>(count) / per_cycle / cycles_per_second, bound};
}

/// What the whole card has only one of, a slice of it gets this much of.
double share_of(std::uint32_t multiprocessors) {
  return static_cast<double>(multiprocessors) / h100_multiprocessors;
}

Estimate through_memory(std::uint64_t bytes, std::uint32_t multiprocessors) {
  return {static_cast<double>(bytes) / (share_of(multiprocessors) * memory_bytes_per_second),
          "memory"};
}

Estimate longest(const std::vector<Estimate>& bounds) {
  return std::ranges::max(bounds, {}, &Estimate::seconds);
}

/// What the busiest of a multiprocessor's units takes.
Estimate time_of(const Work& work) {
  return longest({at_rate(work.instructions, instructions_per_cycle, "instructions"),
                  at_rate(work.integer_instructions, integer_instructions_per_cycle, "instructions"),
                  at_rate(work.double_instructions, double_instructions_per_cycle, "instructions"),
                  at_rate(work.special_instructions, special_instructions_per_cycle, "instructions"),
                  at_rate(work.shared_passes, shared_passes_per_cycle, "shared memory"),
                  at_rate(work.l1_passes, l1_passes_per_cycle, "L1"),
                  at_rate(work.l2_ticks, l2_ticks_per_cycle, "L2"),
                  at_rate(work.blocks, blocks_per_cycle, "launches")});
}

/// What the parts take that all multiprocessors share.
Estimate common_time(const Timing& timing, std::uint32_t multiprocessors) {
  return longest({through_memory(timing.dram_sectors * sector_bytes, multiprocessors),
                  at_rate(timing.hottest_atomic, share_of(multiprocessors) * atomics_per_cycle_at_one_slice, "atomics")});
}

Estimate kernel_time(const Timing& timing, std::uint32_t multiprocessors) {
  Estimate time = longest({at_rate(timing.path_cycles, 1, "latency"), common_time(timing, multiprocessors)});
  for (const Work& work : timing.multiprocessors) time = longest({time, time_of(work)});
  return time;
}

Estimate running_time(const Operation& operation, std::uint32_t multiprocessors) {
  switch (operation.kind) {
    case OperationKind::launch:
      return kernel_time(operation.timing, multiprocessors);
    case OperationKind::fill:
      return through_memory(operation.bytes, multiprocessors);
    case OperationKind::copy:
      return through_memory(2 * operation.bytes, multiprocessors);
    case OperationKind::make_graph:
      return {static_cast<double>(operation.nodes) * seconds_to_make_graph_node, "launches"};
    case OperationKind::event:
      return {};
    case OperationKind::transfer:
      break;
  }
  return {static_cast<double>(operation.bytes) / host_bytes_per_second, "transfers"};
}

}  // namespace

Options scaled_to(std::uint32_t multiprocessors, Options options) {
  options.multiprocessors = multiprocessors;
  options.l2_bytes = l2_bytes * multiprocessors / h100_multiprocessors;
  return options;
}

Estimate estimate(const Operation& operation, std::uint32_t multiprocessors) {
  if (operation.kind == OperationKind::event) return {};
  const Estimate start = {operation.from_graph ? graph_node_seconds : launch_seconds, "launches"};
  const Estimate running = running_time(operation, multiprocessors);
  return {start.seconds + running.seconds, longest({start, running}).bound};
}

Estimate estimate_if_full(const Timing& timing, std::uint32_t multiprocessors) {
  Work all;
  for (const Work& work : timing.multiprocessors) all += work;
  Estimate shared_out = time_of(all);
  shared_out.seconds /= multiprocessors;
  const auto slots = static_cast<double>(std::max<std::uint64_t>(timing.block_slots, 1));
  return longest({at_rate(timing.block_cycles, slots, "latency"), common_time(timing, multiprocessors), shared_out});
}

Estimate estimate(const Profile& profile, std::uint32_t multiprocessors) {
  Estimate total;
  std::map<std::string_view, double> seconds_by_bound;
  for (const Operation& operation : profile.operations) {
    const Estimate one = estimate(operation, multiprocessors);
    total.seconds += one.seconds;
    const double so_far = seconds_by_bound[one.bound] += one.seconds;
    if (so_far >= seconds_by_bound[total.bound]) total.bound = one.bound;
  }
  return total;
}

}  // namespace sim
