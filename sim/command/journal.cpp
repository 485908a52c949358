#include "sim/command/journal.hpp"

#include "sim/explain/wire.hpp"

namespace sim::command {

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

}  // namespace sim::command
