#include "sim/command/journal.hpp"

#include <array>
#include <bit>
#include <concepts>
#include <cstring>
#include <nlohmann/json.hpp>

namespace sim {

using nlohmann::json;

/// Both ends of the pipe come from one build, so structs of plain numbers travel as their words.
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
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Timing, path_cycles, dram_sectors, hottest_atomic, block_slots, block_cycles, longest_block, multiprocessors)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LaunchReport, kernel, grid, block, launched_at, counts, lines, hazards, notes,
                                   traces, timing, stop)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Operation, kind, from_graph, bytes, nodes)

namespace command {
namespace {

std::string line_of(const json& entry) {
  return entry.dump(-1, ' ', false, json::error_handler_t::replace) + '\n';
}

}  // namespace

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Assignment, descriptor, options)

std::string to_text(const Assignment& assignment) { return json(assignment).dump(); }

Assignment parse_assignment(std::string_view text) { return json::parse(text); }

std::string launch_entry(const LaunchReport& report, bool from_graph) {
  return line_of({{"launch", report}, {"from_graph", from_graph}});
}

std::string move_entry(const Operation& operation) { return line_of({{"move", operation}}); }

std::string refusal_entry(const std::string& reason) { return line_of({{"refusal", reason}}); }

std::string stop_entry(const Stop& stop) { return line_of({{"stop", stop}}); }

std::string finding_entry(const Hazard& hazard, Level level) {
  return line_of({{"finding", hazard}, {"level", level}});
}

void replay(std::string_view entry, Profile& profile) {
  const json parsed = json::parse(entry, nullptr, false);
  if (parsed.contains("launch")) {
    profile.add(parsed["launch"].get<LaunchReport>(), parsed["from_graph"]);
  }
  if (parsed.contains("finding")) profile.add(parsed["finding"].get<Hazard>(), parsed["level"]);
  if (parsed.contains("move")) profile.operations.push_back(parsed["move"]);
  if (parsed.contains("refusal")) profile.add_refusal(parsed["refusal"]);
  if (parsed.contains("stop")) profile.add_stop(parsed["stop"]);
}

}  // namespace command
}  // namespace sim
