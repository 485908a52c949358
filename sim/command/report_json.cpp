#include "sim/command/report_json.hpp"

#include <nlohmann/json.hpp>

#include "sim/explain/advice.hpp"
#include "sim/explain/columns.hpp"
#include "sim/explain/estimate.hpp"
#include "sim/explain/hazard_text.hpp"

namespace sim::command {
namespace {

using Json = nlohmann::ordered_json;

Json json_of(const Dim3& size) { return {size.x, size.y, size.z}; }

Json json_of(const SourceLine& source) { return {{"file", source.file}, {"line", source.line}}; }

Json json_of(const Counts& counts) {
  Json all;
  for (const Column& column : columns::of_counts) {
    const std::string field(column.field);
    all[field] = column.is_mean() ? Json(column.value(counts)) : Json(counts.*column.count);
    if (column.fewest) all["ideal_" + field] = counts.*column.fewest;
  }
  all["polling_instructions"] = counts.polling_instructions;
  return all;
}

Json json_of(const Estimate& estimate) {
  return {{"estimated_seconds", estimate.seconds}, {"estimated_bound", estimate.bound}};
}

/// One object with the members of all the parts.
Json joined(std::initializer_list<Json> parts) {
  Json all = Json::object();
  for (const Json& part : parts) all.update(part);
  return all;
}

Json json_of(const Hazard& hazard) {
  Json threads = Json::array();
  for (const auto& [block, thread] : hazard.threads) {
    threads.push_back({{"block", json_of(block)}, {"thread", json_of(thread)}});
  }
  Json related = Json::array();
  for (const auto& [source, role] : mentions(hazard))
    related.push_back(joined({json_of(source), {{"role", role}}}));
  return joined({{{"kind", name_of(hazard.kind)}},
                 json_of(hazard.source),
                 {{"other", hazard.other.line == 0 ? Json() : json_of(hazard.other)},
                  {"related", related},
                  {"threads", threads},
                  {"message", explanation(hazard)}}});
}

Json json_of(const std::vector<Hazard>& hazards) {
  Json all = Json::array();
  for (const Hazard& hazard : hazards) all.push_back(json_of(hazard));
  return all;
}

Json json_of(const Stop& stop) {
  if (!stop) return nullptr;
  return joined(
      {{{"kind", name_of(stop.kind)}}, json_of(stop.source), {{"message", stop.message}}});
}

}  // namespace

std::string report_json(const Profile& profile, std::uint32_t multiprocessors,
                        const support::Outcome& outcome) {
  Json launches = Json::array();
  for (const Operation& operation : profile.operations) {
    if (operation.kind != OperationKind::launch) continue;
    launches.push_back(joined({{{"name", profile.kernels[operation.kernel].name},
                                {"grid", json_of(operation.grid)},
                                {"block", json_of(operation.block)},
                                {"from_graph", operation.from_graph}},
                               json_of(operation.counts),
                               json_of(estimate(operation, multiprocessors)),
 {{"estimated_seconds_if_full", estimate_if_full(operation.timing, multiprocessors).seconds}}}));
  }
  Json lines = Json::array();
  for (const KernelProfile& kernel : profile.kernels) {
    for (const auto& [source, counts] : kernel.lines) {
      lines.push_back(joined({{{"kernel", kernel.name}}, json_of(source), json_of(counts)}));
    }
  }

  Json advice = Json::array();
  for (std::size_t kernel = 0; kernel < profile.kernels.size(); ++kernel) {
    for (const Finding& finding : advise(profile, kernel, multiprocessors).findings) {
      advice.push_back(joined({{{"kernel", profile.kernels[kernel].name}, {"kind", name_of(finding.cause)}}, json_of(finding.source),
         {{"estimated_gain", finding.gain}, {"message", finding.message}, {"lesson", finding.lesson}}}));
    }
  }

  const Json report = joined({{{"exit_code", outcome.exit_code},
                               {"program", outcome.ending},
                               {"hazards", json_of(profile.hazards)},
                               {"notes", json_of(profile.notes)},
                               {"stop", json_of(profile.stop)},
                               {"refused_launches", profile.refusals},
                               {"multiprocessors", multiprocessors}},
                              json_of(estimate(profile, multiprocessors)),
                              {{"kernels", launches}, {"lines", lines}, {"advice", advice}}});
  return report.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace sim::command
