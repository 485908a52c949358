// What `./course try` hands out: each step as a whole program.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <utility>

#include "sim/runtime/session.hpp"
#include "sim/toolchain/configured.hpp"
#include "support/process.hpp"
#include "support/temporary_folder.hpp"
#include "support/text.hpp"
#include "support/text_file.hpp"
#include "try/copy.hpp"
#include "try/program_text.hpp"
#include "try/run_copy.hpp"

using Catch::Matchers::ContainsSubstring;
using harness::Role;
using harness::Verdict;

namespace {

void check_text(const copies::Copy& copy) {
  CHECK(std::cmp_less_equal(std::ranges::count(copy.text, '\n'), copies::most_lines));
  const std::string source = support::read_file(copies::course_file(copy.step_file));
  CHECK_THAT(source, !ContainsSubstring("warploops::") && !ContainsSubstring("gpu::"));
  for (const std::string& line : support::split(source, '\n')) {
    if (line.starts_with("#include \"") || line == "#pragma once" ||
        line.find("namespace ") != std::string::npos)
      continue;
    if (copy.text.find(line) == std::string::npos) FAIL_CHECK("the copy lacks: " << line);
  }
}

/// With nothing of the course in reach. The last two flags only let the simulator read the result.
std::filesystem::path compile_alone(const copies::Copy& copy,
                                    const support::TemporaryFolder& folder) {
  const std::filesystem::path source = folder.write("copy.cu", copy.text);
  std::filesystem::path object = folder.path() / "copy.o";
  const support::Outcome outcome = support::run(
      {{toolchain::nvcc, "-ccbin", toolchain::host_compiler, "-std=c++17", "-c", source, "-o",
        object, "-arch", toolchain::architecture, "-Wno-deprecated-gpu-targets", "-Xcompiler=-Wall",
        "-lineinfo", "--no-compress"},
       support::Output::captured});
  REQUIRE(outcome.output == "");  // NOLINT(readability-container-size-empty): this shows the text.
  REQUIRE(outcome.succeeded());
  return object;
}

}  // namespace

TEST_CASE("each step's copy builds alone, and is right or shows its flaw", "[copies]") {
  const harness::Chapter chapter = harness::chapter();
  for (const harness::Step* step : copies::steps_of(chapter)) {
    if (!copies::can_be_copied(*step)) continue;
    INFO(step->name);
    const copies::Copy copy = copies::copy_of(chapter, *step);
    check_text(copy);
    const support::TemporaryFolder folder;
    const std::filesystem::path object = compile_alone(copy, folder);

    const int size = copy.size.simulator;
    const Verdict expected = step->role == Role::flawed ? Verdict::wrong : Verdict::right;
    const harness::Result simulated =
        copies::run_on_simulator(object, size, copy.inputs->multiprocessors_for(size)).result;
    INFO(simulated.remark);
    CHECK(simulated.verdict == expected);
    if (sim::simulating()) continue;

    const harness::Result real = copies::run_on_gpu(object, size).result;
    INFO(real.remark);
    if (step->fails_on_gpu) CHECK(real.verdict == expected);
    CHECK((real.verdict == Verdict::skipped) == !step->runs_on_gpu);
  }
}
