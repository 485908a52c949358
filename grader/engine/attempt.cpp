#include "grader/engine/attempt.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <utility>

#include "grader/engine/submission_process.hpp"
#include "sim/explain/hazard_text.hpp"
#include "support/text_file.hpp"

namespace marking {
namespace {

constexpr std::uintmax_t max_source_bytes = 256 << 10;

/// A small case runs twice. The second run catches a read of uninitialised memory, a block that
/// counts on starting after another, and state that the first run left behind.
Trial run_case(DeviceServer& server, Case& input, double tolerance) {
  Trial first = server.run(input, tolerance, {});
  if (!first.profile.clean()) return first;
  Trial second = server.run(input, tolerance,
                            {.block_order = sim::BlockOrder::reverse, .uninitialised = true});
  if (!first.fault.empty()) {
    first.profile = std::move(second.profile);  // A hazard may be the cause.
    return first;
  }
  if (!second.perfect()) input.name += ", on a second call, with the last block starting first";
  return second;
}

void run_entry(DeviceServer& server, Entry& entry, double tolerance) {
  entry.trial = entry.is_workload
                    ? server.run(entry.input, tolerance,
                                 {.block_order = sim::BlockOrder::reverse, .traced = true})
                    : run_case(server, entry.input, tolerance);
  const sim::Stop& stop = entry.trial->profile.stop;
  if (stop.kind == sim::StopKind::budget && !entry.is_workload) {
    throw Halt(Outcome::timed_out, "a kernel does not end.\n" + sim::stop_text(stop));
  }
}

Halt why_it_went(const sandbox::Result& result) {
  if (result.ending == sandbox::Ending::out_of_time) {
    return {Outcome::timed_out, "the host code ran out of time."};
  }
  if (result.ending == sandbox::Ending::exited) {
    return {Outcome::crashed,
            fmt::format("the program ended, with status {}, before solve returned.", result.code)};
  }
  const bool segfault = result.ending == sandbox::Ending::signalled && result.code == SIGSEGV;
  return {Outcome::crashed,
          fmt::format("the host code {}.{}", sandbox::describe(result),
                      segfault ? " Only kernels can follow the pointers that solve gets." : "")};
}

void run_entries(Attempt& attempt, const Lab& lab, SubmissionProcess& program,
                 DeviceServer& server) {
  for (Entry& entry : attempt.entries) {
    const auto halt_here = [&](const Halt& halt, const sandbox::Result& result) {
      attempt.host_output = result.output;
      return Halt(halt.outcome(), fmt::format("On \"{}\", {}", entry.input.name, halt.what()));
    };
    try {
      run_entry(server, entry, lab.tolerance);
    } catch (const Halt& halt) {
      throw halt_here(halt, program.stop());
    } catch (const ChannelClosed& closed) {
      const sandbox::Result result = program.wait(closed);
      throw halt_here(why_it_went(result), result);
    }
  }
  attempt.host_output = program.stop().output;
}

}  // namespace

std::vector<Entry> entries_of(const Lab& lab, std::uint64_t seed) {
  Dice dice(seed);
  std::vector<Entry> entries;
  for (Case& input : lab.cases(dice)) entries.push_back({std::move(input), false});
  std::ranges::stable_sort(entries, {}, [](const Entry& entry) {
    return entry.input.size(Argument::Role::input) + entry.input.size(Argument::Role::output);
  });
  for (Case& input : lab.workloads(dice, 1)) entries.push_back({std::move(input), true});
  return entries;
}

std::string read_submission(const std::filesystem::path& file) {
  std::error_code error;
  const std::uintmax_t bytes = std::filesystem::file_size(file, error);
  if (error) throw Halt(Outcome::unreadable, fmt::format("{}: {}", file.string(), error.message()));
  if (bytes > max_source_bytes) {
    throw Halt(Outcome::unreadable,
               fmt::format("The file has {} bytes; a lab may have {}.", bytes, max_source_bytes));
  }
  try {
    return support::read_file(file);
  } catch (const std::runtime_error& failure) {
    throw Halt(Outcome::unreadable, failure.what());
  }
}

Attempt attempt(const Lab& lab, const std::filesystem::path& file, std::uint64_t seed,
                const sandbox::Sandbox& sandbox) {
  Attempt attempt;
  attempt.entries = entries_of(lab, seed);
  try {
    const std::string source = read_submission(file);
    const support::TemporaryFolder folder = sandbox.new_folder();
    const sandbox::Result built =
        compile(source, attempt.entries.at(0).input, Target::simulator, sandbox, folder);
    if (built.ending != sandbox::Ending::exited) {
      throw Halt(Outcome::compile_error,
                 fmt::format("The compiler {}.\n{}", sandbox::describe(built), built.output));
    }
    if (!built.succeeded()) throw Halt(Outcome::compile_error, built.output);

    SubmissionProcess program(Target::simulator, sandbox, folder, max_ptx_bytes);
    DeviceServer server(program.channel(), folder.path() / source_name, file);
    run_entries(attempt, lab, program, server);
  } catch (const Halt& halt) {
    attempt.outcome = halt.outcome();
    attempt.reason = halt.what();
  }
  return attempt;
}

}  // namespace marking
