#include "try/compare.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <future>
#include <stdexcept>

#include "harness/notices.hpp"
#include "harness/table.hpp"
#include "sim/explain/advice.hpp"
#include "sim/explain/source.hpp"
#include "sim/runtime/session.hpp"
#include "support/temporary_folder.hpp"
#include "support/text_file.hpp"
#include "try/run_copy.hpp"

namespace copies {
namespace {

namespace fs = std::filesystem;
using harness::Verdict;

std::string notice(const harness::Table& table, const Run& original, const Run& yours) {
  if (yours.result.verdict == Verdict::wrong) return "Yours is wrong.";
  if (yours.result.verdict == Verdict::skipped) return "Yours could not be judged here.";
  if (yours.input != original.input) return "Yours is right, on an input of its own.";
  const std::string speed = harness::speed_up("yours", "original")(table);
  return speed.empty() ? "Yours is right." : "Right, and " + speed;
}

void show(const std::string& device, Run original, Run yours, harness::Role role, int size) {
  const bool simulated = yours.result.profile.has_value();
  original.result.step = "original";
  yours.result.step = "yours";
  if (original.result.verdict == Verdict::wrong && role == harness::Role::flawed) {
    original.result.verdict = Verdict::exposed;
  }
  // Only the learner's file is there to be looked at.
  if (original.result.profile) original.result.profile->hazards.clear();

  const harness::Work work{static_cast<double>(size), "size", 0};
  harness::Table table = {{"input", original.input, work, {original.result}}};
  if (yours.input != original.input && !yours.input.empty())
    table.push_back({"your input", yours.input, work});
  table.back().results.push_back(yours.result);
  if (!yours.printed.empty()) fmt::print("\n{}", yours.printed);
  fmt::print("{}", harness::format_table(device, table, notice(table, original, yours), simulated));
  std::fflush(stdout);
}

void show_advice(const harness::Result& yours, std::uint32_t multiprocessors) {
  if (yours.verdict != Verdict::right || !yours.profile || yours.profile->kernels.empty()) return;
  const sim::KernelProfile* kernel = yours.profile->busiest_kernel();
  const sim::Advice advice = sim::advise(*yours.profile, kernel - yours.profile->kernels.data(), multiprocessors);
  fmt::print("\n{}", sim::advice_text(*kernel, advice));
}

}  // namespace

Verdict compare(const Copy& original, harness::Role role, const fs::path& file,
                std::optional<int> size) {
  const bool has_gpu = !sim::simulating();
  const int small_size = size && !has_gpu ? *size : original.size.simulator;
  const std::uint32_t multiprocessors = original.inputs->multiprocessors_for(small_size);
  const support::TemporaryFolder folder;

  const auto simulate = [&](const fs::path& source, const fs::path& object,
                            support::Output output) {
    const support::Outcome built = compile(source, object, output);
    if (!built.succeeded())
      throw std::runtime_error(built.output + sim::display_path(source) + " did not build");
    return run_on_simulator(object, small_size, multiprocessors);
  };
  const bool unchanged = support::read_file(file) == original.text;
  const fs::path your_object = folder.path() / "yours.o";
  const fs::path original_object = unchanged ? your_object : folder.path() / "original.o";
  std::future<Run> other;
  if (!unchanged) {
    other = std::async(std::launch::async, simulate, folder.write(file.filename(), original.text),
                       original_object, support::Output::captured);
  }
  const Run yours = simulate(file, your_object, support::Output::shown);
  const Run theirs = unchanged ? yours : other.get();
  show(fmt::format("{}, on the simulator: an H100 cut down to {} SMs. Times are estimates.",
                   sim::display_path(file), multiprocessors),
       theirs, yours, role, small_size);
 show_advice(yours.result, multiprocessors);

  // What is wrong on the simulator stays off the card, which it might hang.
  if (!has_gpu || yours.result.verdict == Verdict::wrong) return yours.result.verdict;
  const int large_size = size.value_or(original.size.gpu);
  const Run timed = run_on_gpu(your_object, large_size);
  Run timed_original = timed;
  if (theirs.result.verdict == Verdict::wrong) {
    timed_original.result = {.step = "", .remark = "wrong on the simulator"};
  } else if (!unchanged) {
    timed_original = run_on_gpu(original_object, large_size);
  }
  show("On " + sim::device_description() + ".", timed_original, timed, role, large_size);
  return timed.result.verdict;
}

}  // namespace copies
