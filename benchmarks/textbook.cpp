// The simulator on the kernels in textbook/: how fast it runs them, and on a GPU how good its
// estimate is. It writes JSON in the form of a chapter's results.

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>
#include <stdexcept>
#include <string>

#include "support/geometric_mean.hpp"
#include "support/process.hpp"
#include "support/temporary_folder.hpp"
#include "support/text_file.hpp"

namespace {

using Json = nlohmann::ordered_json;
using support::Words;

struct Times {
  double events = 0;
  double processor = INFINITY;
};

/// Runs the kernels' program, and keeps each one's least time on the processor.
void measure(const Words& command, std::map<std::string, Times>& times) {
  const support::Outcome outcome = support::run({command, support::Output::captured});
  if (!outcome.succeeded())
    throw std::runtime_error(command[0] + " " + outcome.ending + "\n" + outcome.output);
  std::istringstream text(outcome.output);
  for (std::string line; std::getline(text, line);) {
    std::string name;
    Times one;
    if (!(std::istringstream(line) >> name >> one.events >> one.processor)) continue;
    times[name] = {one.events, std::min(one.processor, times[name].processor)};
  }
}

/// `classic/saxpy` is the step `classic` on the case `saxpy`.
Json speeds(const std::string& baseline) {
  const support::TemporaryFolder folder;
  const std::string report = folder.path() / "report.json";
  std::map<std::string, Times> now;
  std::map<std::string, Times> before;
  for (int turn = 0; turn < 3; ++turn) {
    measure({COURSE_SIM, KERNELS, "--quiet", "--json", report, "--", "classic/"}, now);
    measure({baseline + "/course", "sim", KERNELS, "--quiet", "--", "classic/"}, before);
  }
  Json rows = Json::array();
  const Json launches = Json::parse(support::read_file(report)).at("kernels");
  for (const Json& launch : launches) {
    const std::string kernel = launch.at("name");
    const std::string name = "classic/" + kernel.substr(0, kernel.find('('));
    const double millions = launch.at("warp_instructions").get<double>() / 1e6;
    rows.push_back({{"name", name},
                    {"before", millions / before.at(name).processor},
                    {"now", millions / now.at(name).processor},
                    {"speed_up", before.at(name).processor / now.at(name).processor}});
  }
  const auto speed_up = [](const Json& row) { return row.at("speed_up").get<double>(); };
  rows.push_back({{"name", "all/mean"}, {"speed_up", support::geometric_mean(rows, speed_up)}});
  return rows;
}

Json estimates() {
  std::map<std::string, Times> card;
  std::map<std::string, Times> simulator;
  measure({ON_GPU}, card);
  measure({COURSE_SIM, KERNELS, "--quiet", "--no-checks"}, simulator);
  Json rows = Json::array();
  std::map<std::string, Json> sets;
  for (const auto& [name, times] : card) {
    const double ratio = simulator.at(name).events / times.events;
    rows.push_back({{"name", name},
                    {"card", times.events * 1e6},
                    {"estimate", simulator.at(name).events * 1e6},
                    {"ratio", ratio}});
    const std::string set = name.substr(0, name.find('/'));
    Json& sums = sets.try_emplace(set, Json{{"name", "all/" + set}, {"count", 0}, {"close", 0}})
                     .first->second;
    sums["count"] = sums["count"].get<int>() + 1;
    sums["close"] = sums["close"].get<int>() + (std::max(ratio, 1 / ratio) <= 1.5 ? 1 : 0);
  }
  for (const auto& [set, sums] : sets) rows.push_back(sums);
  return rows;
}

}  // namespace

int main(int argc, char** argv) try {
  CLI::App app(
      "The simulator's estimates beside a GPU's times, or its speed beside another version's.");
  std::string file;
  std::string baseline;
  std::string device;
  app.add_option("FILE", file, "Where to write the results")->required();
  app.add_option("--baseline", baseline, "Measure the speed, beside this checkout's")
      ->check(CLI::ExistingDirectory);
  app.add_option("--device", device, "The name of the card or processor, for the record");
  CLI11_PARSE(app, argc, argv);
  support::check_writable(file);
  const Json rows = baseline.empty() ? estimates() : speeds(baseline);
  support::write_file(file,
                      Json{{"context", {{"device", device}}}, {"benchmarks", rows}}.dump(2) + "\n");
  for (const Json& row : rows) fmt::print("{}\n", row.dump());
} catch (const std::exception& error) {
  fmt::print(stderr, "error: {}\n", error.what());
  return 1;
}
