#include "benchmarks/benchmark.hpp"

#include <benchmark/benchmark.h>

#include <cstdlib>
#include <iostream>
#include <stdexcept>
#include <utility>

#include "gpu/stopwatch.hpp"
#include "sim/runtime/session.hpp"

namespace benchmarks {

// Google Benchmark would report a mean, so a row takes its own median and is one "iteration".
void add_row(const std::string& name, const std::string& label, std::function<Figures()> measure) {
  const auto run = [label, measure = std::move(measure)](benchmark::State& state) {
    const Figures figures = measure();
    state.SetLabel(label);
    if (sim::simulating()) return state.SkipWithMessage("right, but a time needs a GPU");
    while (state.KeepRunning()) state.SetIterationTime(figures.seconds);
    for (const auto& [counter, value] : figures.counters) state.counters[counter] = value;
  };
  benchmark::RegisterBenchmark(name, run)->UseManualTime()->Iterations(1)->Unit(
      benchmark::kMicrosecond);
}

double median_seconds(const std::function<void()>& reset, const std::function<void()>& call) {
  reset();
  call();  // Loads the kernels.
  gpu::finish();
  return sim::simulating() ? 0 : gpu::time_calls(reset, call).seconds;
}

}  // namespace benchmarks

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return EXIT_FAILURE;
  benchmark::AddCustomContext("cuda", WARPLOOPS_CUDA_VERSION);
  benchmark::AddCustomContext("device", sim::device_description());
  benchmarks::add_rows();
  return benchmark::RunSpecifiedBenchmarks() > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return EXIT_FAILURE;
}
