#include "harness/options.hpp"

#include <benchmark/benchmark.h>

#include <CLI/CLI.hpp>
#include <climits>
#include <cstdlib>

#include "harness/inputs.hpp"

namespace harness {
namespace {

void add_input_flags(CLI::App& app, Options& options) {
  app.option_defaults()->group("Input");
  CLI::Option* shape =
      app.add_option("--shape", options.shapes, "Row lengths, such as 40-120 or power-law")
          ->delimiter(',');
  app.add_option("--score", options.scores, "The score of a value")
      ->delimiter(',')
      ->check(CLI::IsMember({"plain", "cheap", "costly"}));
  CLI::Option* size =
      app.add_option("--size", options.size, "Values; in chapters 06 and 07, the side length")
          ->check(CLI::Range(0, largest_size));
  app.add_option("--seed", options.seed, "Seed of the generated input")->capture_default_str();
  app.add_flag("--sweep", options.sweep, "Run the whole benchmark grid");
  app.add_option("--input", options.inputs, "A Matrix Market file; in 07, two FASTA files")
      ->excludes(shape, size);
  app.add_option("--output", options.output, "Write the last step's answer to this file");
}

void add_simulator_flags(CLI::App& app, Options& options) {
  app.option_defaults()->group("Simulator (each of these selects it)");
  app.add_flag("--lane-map", options.lane_map, "Draw a warp of each step, lanes against time");
  app.add_option("--lane-map-svg", options.lane_map_svg, "Write the last step's lane map as SVG");
  app.add_flag("--annotate", options.annotate, "Show each step's source beside its counts");
  app.add_flag("--reverse-blocks", options.reverse_blocks, "Start the last block first");
  app.add_flag("--no-checks", options.no_checks, "Run faster, without looking for races");
}

/// Google Benchmark's notation: "0.5s" or "20x".
gpu::Repeats parse_repeats(std::string text) {
  const bool counted = text.ends_with('x');
  if (counted || text.ends_with('s')) text.pop_back();
  gpu::Repeats repeats{.calls = INT_MAX, .seconds = 1e9};
  const bool parsed = counted ? CLI::detail::lexical_cast(text, repeats.calls)
                              : CLI::detail::lexical_cast(text, repeats.seconds);
  if (parsed && repeats.calls > 0 && repeats.seconds >= 0) return repeats;
  throw CLI::ValidationError("--benchmark_min_time", "give seconds, as 0.5s, or calls, as 20x");
}

void add_benchmark_flags(CLI::App& app, Options& options) {
  app.option_defaults()->group("Google Benchmark (its other flags work too)");
  const CLI::IsMember formats({"console", "json", "csv"});
  app.add_option("--benchmark_filter", options.filter, "Only rows whose STEP/CASE matches");
  app.add_flag("--benchmark_list_tests", options.list, "List the rows without running them");
  app.add_option("--benchmark_format", options.format, "What to print")->check(formats);
  app.add_option("--benchmark_out", options.report, "Write the results to this file");
  app.add_option("--benchmark_out_format", options.report_format)->check(formats);
  app.add_option_function<std::string>(
      "--benchmark_min_time",
      [&](const std::string& text) { options.repeats = parse_repeats(text); },
      "How long to time each row: seconds, as 0.5s, or calls, as 20x");
}

void hand_to_google_benchmark(char* program, std::vector<std::string> flags) {
  // It takes a second reporter only with a file, which it empties before the run: not the user's.
  flags.emplace_back("--benchmark_out=/dev/null");
  std::vector<char*> arguments = {program};
  for (std::string& flag : flags) arguments.push_back(flag.data());
  int count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data());
  if (count > 1) throw CLI::ExtrasError({arguments.begin() + 1, arguments.begin() + count});
}

}  // namespace

Options parse_options(int argc, char** argv, const std::string& title) {
  Options options;
  CLI::App app(title);
  app.allow_extras();
  app.add_option("--device", options.device, "auto takes a GPU that works, else the simulator")
      ->check(CLI::IsMember({"auto", "gpu", "sim"}));
  add_input_flags(app, options);
  add_simulator_flags(app, options);
  add_benchmark_flags(app, options);
  try {
    app.parse(argc, argv);
    hand_to_google_benchmark(argv[0], app.remaining());
    if (options.lane_map || !options.lane_map_svg.empty() || options.annotate ||
        options.reverse_blocks || options.no_checks) {
      if (options.device == "gpu")
        throw CLI::ExcludesError("--device gpu", "the simulator's flags");
      options.device = "sim";
    }
  } catch (const CLI::ParseError& error) {
    std::exit(app.exit(error));
  }
  // One answer is written, so one score is run.
  if (!options.output.empty() && options.scores.empty()) options.scores = {"cheap"};
  return options;
}

}  // namespace harness
