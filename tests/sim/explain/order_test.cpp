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

/// Also appends the questions on which the run says that the card concluded otherwise.
std::map<std::string, double> estimates_of(const std::string& chapter,
                                           std::vector<std::string>& off) {
  const support::TemporaryFolder folder;
  const std::filesystem::path report = folder.path() / "report.json";
  const support::Outcome outcome = support::run(
      {{CHAPTER_FOLDER "/" + chapter, "--no-checks", "--benchmark_out=" + report.string()},
       support::Output::captured});
  INFO(outcome.output);
  REQUIRE(outcome.succeeded());
  int question = 0;
  for (std::size_t at = 0; (at = outcome.output.find("→ ", at + 1)) != std::string::npos;) {
    const std::string notice = outcome.output.substr(at, outcome.output.find("\n\n", at) - at);
    ++question;
    if (notice.find("H100,") != std::string::npos)
      off.push_back(fmt::format("{}.{}", chapter.substr(0, 2), question));
  }
  std::map<std::string, double> estimates;
  for (const Row& row : read_rows(report)) estimates[row.key] = row.time;
  return estimates;
}

}  // namespace

TEST_CASE("neighbouring steps that differ by half on the card are ranked alike, 9 times in 10") {
  int pairs = 0;
  int alike = 0;
  std::vector<std::string> off;
  for (const std::string chapter : {CHAPTERS}) {
    const std::string recorded = fmt::format("{}/{}.json", CARD_RESULTS, chapter.substr(0, 2));
    if (!std::filesystem::exists(recorded)) continue;  // A new chapter, not yet run on a card.
    std::map estimates = estimates_of(chapter, off);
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

  INFO("every question's conclusion is the card's, but for these known differences");
  CHECK(off == std::vector<std::string>{"01.1", "01.5", "02.1", "03.1", "04.1", "05.2", "06.1",
                                        "06.3", "07.1", "07.2", "08.2"});
}

TEST_CASE(
    "85% of the estimates are within 1.5 times the card's, on kernels that did not set them") {
  const auto recorded = nlohmann::json::parse(support::read_file(CARD_RESULTS "/textbook.json"));
  const support::Outcome outcome =
      support::run({{COURSE_SIM, TEXTBOOK, "--quiet", "--no-checks", "--", "held_out/"},
                    support::Output::captured});
  int kernels = 0;
  int close = 0;
  for (const auto& row : recorded["benchmarks"]) {
    const std::string name = row["name"];
    if (!name.starts_with("held_out/")) continue;
    const double ratio =
        std::stod(outcome.output.substr(outcome.output.find(name + ' ') + name.size())) * 1e6 /
        row["card"].get<double>();
    ++kernels;
    close += std::max(ratio, 1 / ratio) <= 1.5 ? 1 : 0;
  }
  CHECK(kernels > 12);
  CHECK(100 * close >= 85 * kernels);
}
