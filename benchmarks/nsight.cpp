// The simulator's counts against Nsight Compute's, for one row of each step of the chapters.
// It needs a GPU and ncu, and writes JSON in the form of a chapter's results.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <regex>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include "support/process.hpp"
#include "support/temporary_folder.hpp"
#include "support/text.hpp"
#include "support/text_file.hpp"

namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;
using support::Words;

/// ncu takes its time over every launch, so steps that launch once per stage are left out.
constexpr int most_launches = 8;

/// The stopwatch's kernel that empties L2. The launches after it are those of a row's timed call.
constexpr const char* flush_kernel = "read_all";

constexpr const char* sectors_metric = "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum";
constexpr const char* warp_metric = "smsp__inst_executed.sum";
constexpr const char* lane_metric = "smsp__thread_inst_executed.sum";

/// An input that is small enough to simulate. Both devices make the same one from these flags.
Words input_flags(const std::string& chapter) {
  if (chapter.starts_with("03")) return {"--size=32768"};
  if (chapter.starts_with("06")) return {"--size=256"};
  if (chapter.starts_with("07")) return {"--size=512"};
  return {"--size=65536", "--shape=40-120", "--score=cheap"};
}

/// Runs `launcher`, then a chapter with its input and `flags`, and returns the chapter's report.
Json report_of(Words launcher, const fs::path& chapter, const Words& flags) {
  const support::TemporaryFolder folder;
  const fs::path report = folder.path() / "report.json";
  Words words = std::move(launcher);
  words.insert(words.end(), {chapter.string(), "--benchmark_out=" + report.string()});
  std::ranges::copy(input_flags(chapter.filename()), std::back_inserter(words));
  std::ranges::copy(flags, std::back_inserter(words));
  const support::Outcome outcome = support::run({words, support::Output::captured});
  if (outcome.succeeded()) return Json::parse(support::read_file(report));
  throw std::runtime_error(fmt::format("{} {}\n{}", words[0], outcome.ending, outcome.output));
}

std::string step_of(const std::string& row) { return row.substr(0, row.find('/')); }

/// By name, the first row of each right step that is not in `seen`, which then has it.
std::map<std::string, Json> simulate(const fs::path& chapter, std::set<std::string>& seen) {
  const Json report = report_of({}, chapter, {"--device=sim", "--no-checks"});
  std::map<std::string, Json> rows;
  for (const Json& row : report.at("benchmarks")) {
    const double launches = row.value("launches", 0.0);
    if (launches == 0 || launches > most_launches) continue;
    if (row.at("label") == "flawed" || row.at("label") == "limit") continue;
    if (seen.insert(step_of(row.at("name"))).second) rows[row.at("name")] = row;
  }
  return rows;
}

/// The cells of a line of ncu's CSV, by their columns' titles.
using Launch = std::map<std::string, std::string>;

/// The launches that follow each flush of L2.
std::vector<std::vector<Launch>> timed_calls(const std::string& csv) {
  std::vector<std::vector<Launch>> calls;
  Words titles;
  const std::regex quoted("\"([^\"]*)\"");
  for (const std::string& line : support::split(csv, '\n')) {
    if (!line.starts_with('"')) continue;  // One of ncu's own messages.
    const Words cells(std::sregex_token_iterator(line.begin(), line.end(), quoted, 1), {});
    if (titles.empty()) titles = cells;
    Launch launch;
    for (std::size_t i = 0; i < titles.size(); ++i) launch[titles[i]] = cells.at(i);
    if (launch.at("Kernel Name").find(flush_kernel) != std::string::npos) {
      calls.emplace_back();
    } else if (!calls.empty()) {
      calls.back().push_back(launch);
    }
  }
  return calls;
}

/// One row of the output. `launches` may go on past the timed call.
Json compare(const Json& simulated, const std::vector<Launch>& launches) {
  const auto total = [&](const char* metric) {
    double sum = 0;
    for (int i = 0; i < simulated.at("launches").get<int>(); ++i) {
      std::string digits = launches.at(i).at(metric);
      std::erase(digits, ',');
      sum += std::stod(digits);
    }
    return sum;
  };
  const double sectors = simulated.at("load_sectors");
  const double lanes = simulated.at("active_lanes");
  const double card_lanes = total(lane_metric) / total(warp_metric);
  const bool same_sectors = sectors == total(sectors_metric);
  const bool close_lanes = std::abs(lanes - card_lanes) <= 3;
  const std::string row = simulated.at("name");
  return {{"name", (same_sectors && close_lanes ? "agrees/" : "differs/") + step_of(row)},
          {"row", row},
          {"same_sectors", same_sectors},
          {"close_lanes", close_lanes},
          {"sectors", sectors},
          {"card_sectors", total(sectors_metric)},
          {"lanes", lanes},
          {"card_lanes", card_lanes},
          {"instructions", simulated.at("warp_instructions").get<double>() / total(warp_metric)}};
}

/// Runs those rows under ncu, and adds their comparisons to `output`.
void profile(const fs::path& chapter, const std::map<std::string, Json>& simulated, Json& output) {
  Words names;
  for (const auto& [name, row] : simulated) names.push_back(name);
  const support::TemporaryFolder folder;
  const fs::path csv = folder.path() / "ncu.csv";
  const Json report =
      report_of({"ncu", "--csv", "--page=raw", "--print-units=base", "--clock-control=none",
                 "--log-file=" + csv.string(),
                 fmt::format("--metrics={},{},{}", sectors_metric, warp_metric, lane_metric)},
                chapter,
                {"--device=gpu", "--benchmark_min_time=1x",
                 fmt::format("--benchmark_filter=^({})$", fmt::join(names, "|"))});

  Json rows = report.at("benchmarks");
  const auto untimed =
      std::ranges::remove_if(rows, [](auto& row) { return row.contains("skipped"); });
  rows.erase(untimed.begin(), untimed.end());
  const auto calls = timed_calls(support::read_file(csv));
  if (calls.size() != rows.size()) {
    throw std::runtime_error(fmt::format("{} timed {} rows, but ran {} {} times", chapter.string(),
                                         rows.size(), flush_kernel, calls.size()));
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    output["benchmarks"].push_back(compare(simulated.at(rows[i].at("name")), calls[i]));
  }
  for (const char* key : {"date", "cuda", "device"})
    output["context"][key] = report["context"][key];
}

Json summary_of(const Json& rows) {
  const auto count = [&](const char* key) {
    return std::ranges::count_if(rows, [&](const Json& row) { return row.at(key) == true; });
  };
  std::set<double> instructions;
  for (const Json& row : rows) instructions.insert(row.at("instructions").get<double>());
  return {{"name", "all/steps"},
          {"count", rows.size()},
          {"same_sectors", count("same_sectors")},
          {"close_lanes", count("close_lanes")},
          {"lowest_instructions", *instructions.begin()},
          {"highest_instructions", *instructions.rbegin()}};
}

/// The programs named NN_name beside this one, in order.
std::set<fs::path> chapters() {
  std::set<fs::path> found;
  for (const auto& entry : fs::directory_iterator(fs::canonical("/proc/self/exe").parent_path())) {
    if (std::regex_match(entry.path().filename().string(), std::regex(R"(\d\d_\w+)"))) {
      found.insert(entry);
    }
  }
  return found;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw std::invalid_argument("name one file to write the results to");
  support::check_writable(argv[1]);
  Json output = {{"context", Json::object()}, {"benchmarks", Json::array()}};
  std::set<std::string> seen;
  for (const fs::path& chapter : chapters()) {
    fmt::print(stderr, "{}\n", chapter.filename().string());
    if (const auto rows = simulate(chapter, seen); !rows.empty()) profile(chapter, rows, output);
  }
  if (output["benchmarks"].empty()) throw std::runtime_error("no chapter is built");
  const Json summary = summary_of(output["benchmarks"]);
  output["benchmarks"].push_back(summary);
  support::write_file(argv[1], output.dump(2) + "\n");
  fmt::print("{}\n", summary.dump(2));
} catch (const std::exception& error) {
  fmt::print(stderr, "error: {}\n", error.what());
  return 1;
}
