// `./course sim FILE...`: builds a CUDA program, runs it on the simulator, and reports.

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include <exception>
#include <filesystem>
#include <optional>
#include <string>

#include "sim/command/build_program.hpp"
#include "sim/command/command_line.hpp"
#include "sim/command/comparison.hpp"
#include "sim/command/report_json.hpp"
#include "sim/command/run.hpp"
#include "sim/explain/estimate.hpp"
#include "sim/explain/hazard_text.hpp"
#include "sim/explain/lane_map.hpp"
#include "sim/explain/source.hpp"
#include "sim/explain/tables.hpp"
#include "support/temporary_folder.hpp"
#include "support/text_file.hpp"

namespace sim::command {
namespace {

/// The exit status when the program could not be run at all.
constexpr int trouble = 2;

/// Without `--warp`, the lane map shows the one of this many warps that idles most.
constexpr std::uint32_t warps_to_choose_from = 32;

struct Request {
  toolchain::Flags build;  ///< The files, and nvcc's flags.
  support::Words arguments;
  Options options = {.multiprocessors = h100_multiprocessors, .latencies = {}, .trace = {}};
  std::string json_file;
  std::string svg_file;
  std::string earlier_report;
  std::string kernel;
  bool lane_map = false;
  bool annotate = false;
  bool quiet = false;
};

void add_options(CLI::App& app, Request& request) {
  Options& options = request.options;
  app.add_option("--json", request.json_file, "Write counts and hazards to this file");
  app.add_option("--compare", request.earlier_report,
                 "Show what has changed since this --json report");
  app.add_flag("--annotate", request.annotate, "Show the source beside its counts");
  app.add_flag("--lane-map", request.lane_map, "Draw a warp's 32 lanes against time");
  app.add_option("--svg", request.svg_file, "Write the busiest kernel's lane map to this file");
  app.add_option("--kernel", request.kernel,
                 "Annotate and draw only kernels with this in their name");
  app.add_option("--warp", options.trace.first_warp, "Draw this warp, counted through the grid")
      ->check(CLI::NonNegativeNumber.description(""));
  app.add_flag("--quiet", request.quiet, "Leave out the table of counts");
  app.add_option_function<std::string>(
         "--block-order",
         [&](const std::string& order) {
           options.block_order = order == "reverse" ? BlockOrder::reverse : BlockOrder::forward;
         },
         "The order in which blocks start")
      ->check(CLI::IsMember({"forward", "reverse"}));
  app.add_option("--multiprocessors", options.multiprocessors, "The size of the simulated GPU")
      ->check(CLI::Range(1U, h100_multiprocessors))
      ->capture_default_str();
  app.add_option("--budget", options.warp_budget, "Instructions after which a warp counts as stuck")
      ->check(CLI::PositiveNumber.description(""))
      ->capture_default_str();
  app.add_flag("!--no-checks", options.checks, "Run faster: check only bounds and deadlocks");
}

Simulation build_and_run(const Request& request) {
  const support::TemporaryFolder folder;
  const auto executable = build_program(request.build, folder.path());
  if (!executable) return {{trouble, "did not build"}};
  support::Words words = request.arguments;
  words.insert(words.begin(), *executable);
  return run_on_simulator(words, request.options);
}

void print_report(const Request& request, const Profile& profile, const support::Outcome& outcome) {
  if (!request.quiet && !profile.kernels.empty()) {
    fmt::print(stderr, "\n{}\n", kernel_table(profile, request.options.multiprocessors));
  }
  if (request.quiet && profile.clean() && profile.notes.empty() && outcome.exit_code == 0) return;
  // What fails the run comes last, where the eye falls.
  fmt::print(stderr, "{}{}", notes_text(profile), problems_text(profile));
  const auto count = [](std::size_t number, const char* one, const char* many) {
    return fmt::format("{} {}", number, number == 1 ? one : many);
  };
  fmt::print(stderr, "warploops: {} on the simulator, {}{}{}; the program {}\n",
             count(profile.launches(), "launch", "launches"),
             count(profile.hazards.size(), "hazard", "hazards"),
             profile.notes.empty() ? "" : ", " + count(profile.notes.size(), "note", "notes"),
             request.options.checks ? "" : " (checks off)", outcome.ending);
}

void explain_kernels(const Request& request, Profile profile) {
  std::erase_if(profile.kernels, [&](const KernelProfile& kernel) {
    return kernel.name.find(request.kernel) == std::string::npos;
  });
  if (profile.kernels.empty() && !request.kernel.empty()) {
    throw std::runtime_error("no kernel that ran has '" + request.kernel + "' in its name");
  }
  for (const KernelProfile& kernel : profile.kernels) {
    if (request.annotate) fmt::print("\n{}", annotated_source(kernel));
    if (!request.lane_map) continue;
    const std::string map = lane_map_text(kernel);
    fmt::print("\n{}", map.empty() ? short_name(kernel.name) + " has no such warp\n" : map);
  }
  if (request.svg_file.empty()) return;
  const std::string svg = profile.kernels.empty() ? "" : lane_map_svg(*profile.busiest_kernel());
  if (svg.empty()) throw std::runtime_error(request.svg_file + ": no warp ran that could be drawn");
  support::write_file(request.svg_file, svg);
}

int simulate(const Request& request) {
  support::Words outputs = values_of(request.build, "-o");
  outputs.insert(outputs.end(), {request.json_file, request.svg_file});
  for (const std::string& file : outputs) {
    if (file.empty()) continue;
    support::check_writable(file);
    for (const std::string& input : values_of(request.build, "")) {
      if (std::error_code absent; std::filesystem::equivalent(file, input, absent)) {
        throw std::runtime_error(file + ": that would overwrite the program");
      }
    }
  }
  // Read first, since --json may name the same file.
  std::optional<RunFigures> earlier;
  if (!request.earlier_report.empty())
    earlier.emplace(support::read_file(request.earlier_report), request.earlier_report);
  const auto [outcome, profile] = build_and_run(request);

  if (!request.json_file.empty()) {
    support::write_file(request.json_file,
                        report_json(profile, request.options.multiprocessors, outcome));
  }
  int exit_code = outcome.exit_code;
  try {
    explain_kernels(request, profile);
  } catch (const std::runtime_error& error) {
    fmt::print(stderr, "course sim: {}\n", error.what());
    if (exit_code == 0) exit_code = trouble;
  }
  if (earlier && !profile.kernels.empty()) {
    const RunFigures now(report_json(profile, request.options.multiprocessors, outcome),
                         "this run");
    fmt::print("{}", now.changes_since(*earlier));
  }
  std::fflush(stdout);
  print_report(request, profile, outcome);
  return exit_code;
}

}  // namespace
}  // namespace sim::command

int main(int argc, char** argv) {
  using namespace sim::command;
  CLI::App app("Builds a CUDA program and runs it on the simulator. See docs/simulator.md.",
               "./course sim FILE...");
  Request request;
  add_options(app, request);
  app.footer(files_and_flags_help);
  try {
    const CommandLine line = parse_command_line(app, {argv + 1, argv + argc});
    request.build = line.build;
    request.arguments = line.arguments;
    if (request.lane_map || !request.svg_file.empty()) {
      request.options.trace.warps = app.count("--warp") > 0 ? 1 : warps_to_choose_from;
    }
    request.options = sim::scaled_to(request.options.multiprocessors, request.options);
    support::pass_signals_to_children();
    return simulate(request);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : trouble;
  } catch (const std::exception& error) {
    fmt::print(stderr, "course sim: {}\n", error.what());
    return trouble;
  }
}
