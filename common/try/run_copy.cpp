#include "try/run_copy.hpp"

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <stdexcept>

#include "harness/trial.hpp"
#include "sim/command/build.hpp"
#include "sim/command/run.hpp"
#include "sim/explain/estimate.hpp"
#include "sim/toolchain/configured.hpp"
#include "support/text.hpp"

namespace copies {
namespace {

using harness::Verdict;
using support::Output;

std::string linked(const std::filesystem::path& object, toolchain::Target target) {
  const std::string program = object.string() + ".out";
  const support::Outcome outcome = sim::command::link(object, program, target, Output::captured);
  if (!outcome.succeeded()) throw std::runtime_error(outcome.output + "the copy did not link");
  return program;
}

/// Its progress, and its word that times are estimates, which the table repeats.
bool is_simulators_own(const std::string& line) {
  return line.starts_with("simulating ") || line.starts_with("warploops: times between events");
}

/// Goes by the lines that program.cu.in prints. Without its word, no copy is right.
Run read_output(const support::Outcome& outcome) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    if (outcome.exit_code == 128 + signal) throw std::runtime_error("interrupted");
  }
  Run run{{.step = "", .verdict = Verdict::wrong}};
  harness::Result& result = run.result;
  double microseconds = -1;
  for (const std::string& line : support::split(outcome.output, '\n')) {
    const std::string rest = line.substr(std::min(line.find(": ") + 2, line.size()));
    if (line.starts_with("input: ")) {
      run.input = rest;
    } else if (line.starts_with("WRONG: ")) {
      result.remark = rest;
    } else if (line.starts_with("not run: ")) {
      result = {.step = "", .verdict = Verdict::skipped, .remark = rest};
    } else if (line.starts_with("right, in ")) {
      microseconds = std::strtod(&line[std::strlen("right, in ")], nullptr);
    } else if (!is_simulators_own(line)) {
      run.printed += line + '\n';
    }
  }
  if (!result.remark.empty()) return run;
  if (outcome.succeeded() && microseconds >= 0) {
    result.verdict = Verdict::right;
    result.time = {.seconds = microseconds * 1e-6, .calls = 1};
  } else {
    result.remark =
        "the program " + outcome.ending + (microseconds < 0 ? " before it gave a verdict" : "");
  }
  return run;
}

}  // namespace

support::Outcome compile(const std::filesystem::path& source, const std::filesystem::path& object,
                         Output output) {
  // C++17 is what a copy promises, and compiles faster. Without the host's own multiply-add,
  // checking a costly score would take seconds.
  return sim::command::compile(
      source, object, {"-std=c++17", "-arch", toolchain::architecture, "-Xcompiler=-march=native"},
      output);
}

Run run_on_simulator(const std::filesystem::path& object, int size, std::uint32_t multiprocessors) {
  const std::string program = linked(object, toolchain::Target::simulator);
  sim::Options machine = sim::scaled_to(multiprocessors);
  // Nothing is shown while it runs, so an endless loop is stopped after seconds, not minutes.
  machine.warp_budget = std::max<std::uint64_t>(30'000'000, 30ULL * size);
  const auto [outcome, profile] = sim::command::run_on_simulator(
      {program, std::to_string(size), "1"}, machine, Output::captured);

  Run run = read_output(outcome);
  harness::Result& result = run.result;
  result.profile = profile.timed_part();
  // The simulator's word comes first: it names the cause, where a wrong answer is only the effect.
  if (const harness::Mistake objection = harness::objection(profile)) {
    const bool unsupported =
        profile.hazards.empty() && profile.stop.kind == sim::StopKind::unsupported;
    result.verdict = unsupported ? Verdict::skipped : Verdict::wrong;
    result.remark = *objection;
    result.time.reset();
  } else if (result.time && result.profile->launches() == 0) {
    result.remark = "launches no kernel, so there is nothing to count";
    result.time.reset();
  }
  return run;
}

Run run_on_gpu(const std::filesystem::path& object, int size) {
  const std::string program = linked(object, toolchain::Target::gpu);
  return read_output(support::run({{program, std::to_string(size)}, Output::captured}));
}

}  // namespace copies
