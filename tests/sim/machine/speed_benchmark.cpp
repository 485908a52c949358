// How fast the simulator is: the warp instructions of each chapter's default run, over the
// processor time of that whole run. Making inputs and checking answers count against it.
#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <sys/resource.h>

#include <cstdlib>
#include <map>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "support/process.hpp"
#include "support/temporary_folder.hpp"
#include "support/text_file.hpp"

namespace {

struct Measure {
  double warp_instructions = 0;
  double seconds = 0;
};

double seconds_of_children() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         (1e-6 * static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec));
}

Measure run(const std::string& chapter, bool checks) {
  const support::TemporaryFolder folder;
  const std::string report = (folder.path() / "report.json").string();
  support::Words words = {CHAPTER_FOLDER "/" + chapter, "--device=sim",
                          "--benchmark_out=" + report};
  if (!checks) words.emplace_back("--no-checks");
  const double before = seconds_of_children();
  const support::Outcome outcome = support::run({words, support::Output::captured});
  if (!outcome.succeeded())
    throw std::runtime_error(chapter + " " + outcome.ending + "\n" + outcome.output);
  Measure measure{0, seconds_of_children() - before};
  const auto json = nlohmann::json::parse(support::read_file(report));
  for (const auto& row : json.at("benchmarks"))
    measure.warp_instructions += row.value("warp_instructions", 0.0);
  return measure;
}

/// Each chapter runs once, though it is in its own row and in the course's.
void measure(benchmark::State& state, const std::vector<std::string>& chapters, bool checks) {
  static std::map<std::pair<std::string, bool>, Measure> measured;
  for ([[maybe_unused]] auto once : state) {
    Measure total;
    for (const std::string& chapter : chapters) {
      const std::pair key(chapter, checks);
      if (!measured.contains(key)) measured[key] = run(chapter, checks);
      total.warp_instructions += measured[key].warp_instructions;
      total.seconds += measured[key].seconds;
    }
    state.SetIterationTime(total.seconds);
    state.counters["warp_instructions"] = total.warp_instructions;
    state.counters["per_second"] = total.warp_instructions / total.seconds;
  }
}

void add(const std::string& name, const std::vector<std::string>& chapters, bool checks) {
  benchmark::RegisterBenchmark(name + (checks ? "/checks" : "/no_checks"), measure, chapters,
                               checks)
      ->Iterations(1)
      ->UseManualTime()
      ->Unit(benchmark::kMillisecond);
}

}  // namespace

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 1;
  const std::vector<std::string> chapters = {CHAPTERS};
  for (const bool checks : {false, true}) {
    for (const std::string& chapter : chapters) add(chapter, {chapter}, checks);
    add("course", chapters, checks);
  }
  return benchmark::RunSpecifiedBenchmarks() > 0 ? 0 : 1;
} catch (const std::exception& error) {
  fmt::print(stderr, "error: {}\n", error.what());
  return 1;
}
