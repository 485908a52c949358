#include "harness/benchmarks.hpp"

#include <benchmark/benchmark.h>

#include <iostream>
#include <memory>
#include <sstream>

#include "sim/explain/columns.hpp"
#include "sim/runtime/session.hpp"

namespace harness {
namespace {

// Google Benchmark would report a mean, so a row takes its own median and is one "iteration".
void record(const Section& outcome, benchmark::State& state) {
  const Result& result = outcome.results.front();
  state.SetLabel(std::string(name_of(result.role)));
  if (!result.time) {
    if (result.verdict == Verdict::wrong) return state.SkipWithError(result.remark);
    return state.SkipWithMessage((result.verdict == Verdict::exposed ? "exposed: " : "") +
                                 result.remark);
  }
  const Time time = *result.time;
  while (state.KeepRunning()) state.SetIterationTime(time.seconds);

  state.counters["calls"] = time.calls;
  state.counters["spread"] = time.spread;
  state.counters["items_per_second"] = time.seconds > 0 ? outcome.work.items / time.seconds : 0;
  state.counters.insert(result.figures.begin(), result.figures.end());
  if (!result.profile) return;
  state.counters["time_is_estimate"] = 1;
  for (const auto& [name, value] : sim::benchmark_counters(*result.profile))
    state.counters[name] = value;
}

/// One of Google Benchmark's reporters, with rows that are named STEP/CASE and nothing more.
template <class Reporter>
class WithPlainNames : public Reporter {
 public:
  using Run = benchmark::BenchmarkReporter::Run;

  explicit WithPlainNames(std::ostream& text) : text_(text) {}

  bool ReportContext(const benchmark::BenchmarkReporter::Context& context) override {
    this->SetOutputStream(&text_);
    this->SetErrorStream(&unread_);  // Or a CSV would start with a description of the host.
    return Reporter::ReportContext(context);
  }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (Run run : runs) {
      run.run_name.iterations.clear();
      run.run_name.time_type.clear();
      run.cpu_accumulated_time = run.real_accumulated_time;  // The host only waits.
      runs_.push_back(std::move(run));
    }
  }

  // A CSV's header needs the counters of all rows, so none can be written before the last.
  void Finalize() override {
    Reporter::ReportRuns(runs_);
    Reporter::Finalize();
  }

 private:
  std::ostream& text_;
  std::ostringstream unread_;
  std::vector<Run> runs_;
};

/// On the console, the chapter's own tables take the place of Google Benchmark's.
struct Silent : benchmark::BenchmarkReporter {
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& /*runs*/) override {}
};

BENCHMARK_DISABLE_DEPRECATED_WARNING
std::unique_ptr<benchmark::BenchmarkReporter> reporter_for(const std::string& format,
                                                           std::ostream& text) {
  if (format == "json") return std::make_unique<WithPlainNames<benchmark::JSONReporter>>(text);
  if (format == "csv") return std::make_unique<WithPlainNames<benchmark::CSVReporter>>(text);
  return std::make_unique<Silent>();
}
BENCHMARK_RESTORE_DEPRECATED_WARNING

}  // namespace

std::string run_benchmarks(const Agenda& agenda, const Options& options,
                           const std::function<Section(const Row&)>& run) {
  benchmark::AddCustomContext("warploops_format", "1");
  benchmark::AddCustomContext("warploops_version", WARPLOOPS_VERSION);
  benchmark::AddCustomContext("cuda", WARPLOOPS_CUDA_VERSION);
  benchmark::AddCustomContext("device", sim::device_description());
  benchmark::AddCustomContext("seed", std::to_string(options.seed));
  benchmark::AddCustomContext("time", sim::simulating()
                                          ? "estimate, from a model of a scaled-down GPU"
                                          : "measured: CUDA events, cold L2, median of the calls");
  for (const Row* row : agenda.distinct_rows()) {
    const auto body = [row, &run](benchmark::State& state) { record(run(*row), state); };
    benchmark::RegisterBenchmark(row->name, body)
        ->UseManualTime()
        ->Iterations(1)
        ->Unit(benchmark::kMicrosecond);
  }

  std::ostringstream report;
  benchmark::RunSpecifiedBenchmarks(reporter_for(options.format, std::cout).get(),
                                    reporter_for(options.report_format, report).get());
  return report.str();
}

}  // namespace harness
