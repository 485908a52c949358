#pragma once

/// \file
/// Reports as JSON, for a pipe between two processes of one build. It is no format to store.

#include <array>
#include <bit>
#include <concepts>
#include <cstring>
#include <nlohmann/json.hpp>
#include <string>

#include "sim/device.hpp"
#include "sim/explain/profile.hpp"

namespace sim {

using nlohmann::json;

/// Structs of plain numbers travel as their words.
template <class T>
concept PlainNumbers = std::same_as<T, Counts> || std::same_as<T, Work> || std::same_as<T, Dim3> ||
                       std::same_as<T, TraceStep> || std::same_as<T, Options>;

template <class T>
using Words = std::array<std::uint32_t, sizeof(T) / sizeof(std::uint32_t)>;

template <PlainNumbers T>
void to_json(json& entry, const T& value) {
  Words<T> words;
  std::memcpy(words.data(), &value, sizeof value);
  entry = words;
}

template <PlainNumbers T>
void from_json(const json& entry, T& value) {
  value = std::bit_cast<T>(entry.get<Words<T>>());
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceLine, file, line)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LineCounts, source, counts)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ThreadId, block, thread)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Mention, source, role)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Hazard, kind, source, other, threads, message, advice,
                                   other_role, related)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Stop, kind, source, message)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WarpTrace, block, warp, steps, truncated)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Timing, path_cycles, dram_sectors, hottest_atomic, block_slots,
                                   block_cycles, longest_block, multiprocessors)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LaunchReport, kernel, grid, block, launched_at, counts, lines,
                                   hazards, notes, traces, timing, stop)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Operation, kind, from_graph, bytes, nodes, kernel, grid, block,
                                   counts, timing)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelProfile, name, launches, launched_at, counts, lines,
                                   traces)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Profile, operations, kernels, hazards, refusals, stop, notes)

inline std::string line_of(const json& entry) {
  return entry.dump(-1, ' ', false, json::error_handler_t::replace) + '\n';
}

}  // namespace sim
