// The time model against the H100's recorded times: does it rank a chapter's steps as the card did?

#include <fmt/format.h>

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "support/process.hpp"
#include "support/temporary_folder.hpp"
#include "support/text_file.hpp"

namespace {

struct Row {
  std::string step;
  std::string input;
  /// The same on both devices, whose sizes differ: the name without the size, and how often that
  /// came before.
  std::string key;
  double time = 0;
};

/// The rows that have a time, but for the limits.
std::vector<Row> read_rows(const std::filesystem::path& file) {
  const auto report = nlohmann::json::parse(support::read_file(file));
  std::vector<Row> rows;
  std::map<std::string, int> seen;
  for (const auto& row : report["benchmarks"]) {
    const std::string name = row["name"];
    const std::string sizeless = name.substr(0, name.find_last_not_of("0123456789") + 1);
    const std::string key = fmt::format("{}#{}", sizeless, seen[sizeless]++);
    if (row["real_time"] == 0 || row["label"] == "limit") continue;
    const std::size_t slash = name.find('/');
    rows.push_back({name.substr(0, slash), name.substr(slash + 1), key, row["real_time"]});
  }
  return rows;
}

std::map<std::string, double> estimates_of(const std::string& chapter) {
  const support::TemporaryFolder folder;
  const std::filesystem::path report = folder.path() / "report.json";
  const support::Outcome outcome = support::run(
      {{CHAPTER_FOLDER "/" + chapter, "--no-checks", "--benchmark_out=" + report.string()},
       support::Output::captured});
  INFO(outcome.output);
  REQUIRE(outcome.succeeded());
  std::map<std::string, double> estimates;
  for (const Row& row : read_rows(report)) estimates[row.key] = row.time;
  return estimates;
}

}  // namespace

TEST_CASE("neighbouring steps that differ by half on the card are ranked alike, 9 times in 10") {
  int pairs = 0;
  int alike = 0;
  for (const std::string chapter : {CHAPTERS}) {
    const std::string recorded = fmt::format("{}/{}.json", CARD_RESULTS, chapter.substr(0, 2));
    if (!std::filesystem::exists(recorded)) continue;  // A new chapter, not yet run on a card.
    std::map estimates = estimates_of(chapter);
    std::vector rows = read_rows(recorded);
    std::erase_if(rows, [&](const Row& row) { return !estimates.contains(row.key); });
    for (std::size_t i = 1; i < rows.size(); ++i) {
      const Row& first = rows[i - 1];
      const Row& second = rows[i];
      const double measured = second.time / first.time;
      if (first.input != second.input || std::max(measured, 1 / measured) < 1.5) continue;
      const double estimated = estimates[second.key] / estimates[first.key];
      ++pairs;
      if (measured > 1 ? estimated > 1 : estimated < 1) {
        ++alike;
      } else {
        fmt::print("{}, {}: {} takes {:.2f} of the time of {}; estimated {:.2f}\n", chapter,
                   first.input, second.step, measured, first.step, estimated);
      }
    }
  }
  fmt::print("{} of {} pairs are ranked alike\n", alike, pairs);
  CHECK(pairs > 50);
  CHECK(10 * alike >= 9 * pairs);
}
