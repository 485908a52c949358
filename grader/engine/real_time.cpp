#include "grader/engine/real_time.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "grader/engine/compare.hpp"
#include "grader/engine/lab.hpp"
#include "grader/engine/printable.hpp"
#include "grader/engine/submission_process.hpp"

namespace marking {
namespace {

RealTime time_workload(const Channel& channel, const Case& workload, double tolerance) {
  const Numbers arguments = place_arguments(workload, [&](const Argument& array) {
    const bool is_input = array.role == Argument::Role::input;
    const std::string bytes = is_input ? bytes_of(std::span(array.words)) : "";
    return channel.ask({Subject::upload, {array.bytes()}, bytes}).numbers[0];
  });
  const auto nanoseconds = static_cast<double>(channel.ask({Subject::solve, arguments}).numbers[0]);
  const auto fetch = [&](std::vector<std::uint32_t>& words, std::uint64_t address) {
    const std::size_t size = std::span(words).size_bytes();
    channel.ask({Subject::download, {address, size}})
        .bytes.copy(reinterpret_cast<char*>(words.data()), size);
  };
  return {workload.name, nanoseconds / 1e9, differences(workload, arguments, tolerance, fetch)};
}

std::runtime_error failure(std::string_view who, const sandbox::Result& result) {
  return std::runtime_error(
      fmt::format("{} {}\n{}", who, sandbox::describe(result), printable(result.output, 2000)));
}

}  // namespace

std::vector<RealTime> time_on_gpu(const Lab& lab, std::string_view source, int gpu_multiprocessors,
                                  const sandbox::Sandbox& sandbox) {
  Dice dice(public_seed);
  const int scale = std::max(gpu_multiprocessors / static_cast<int>(multiprocessors), 1);
  const std::vector<Case> workloads = lab.workloads(dice, scale);
  const support::TemporaryFolder folder = sandbox.new_folder();
  const sandbox::Result built = compile(source, workloads.at(0), Target::gpu, sandbox, folder);
  if (!built.succeeded()) throw failure("the compiler", built);

  SubmissionProcess program(Target::gpu, sandbox, folder, SIZE_MAX);
  std::vector<RealTime> times;
  try {
    for (const Case& workload : workloads) {
      times.push_back(time_workload(program.channel(), workload, lab.tolerance));
    }
  } catch (const ChannelClosed& closed) {
    throw failure("the program", program.wait(closed));
  }
  return times;
}

}  // namespace marking
