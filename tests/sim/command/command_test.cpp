// `./course sim`, and a program that only links the runtime, as a user runs them.

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <nlohmann/json.hpp>
#include <string>

#include "sim/command/terminal.hpp"
#include "support/text_file.hpp"

using Catch::Matchers::ContainsSubstring;

namespace {

/// Its folder holds endings.cu, under a name that a shell would expand.
struct Endings : Terminal {
  std::string source = folder.write("my $HOME é.cu", support::read_file(ENDINGS_SOURCE));
  nlohmann::json report;

  int course_sim(const std::string& arguments) {
    const int status = run("'" COURSE_SIM "' 'my $HOME é.cu' --json report.json " + arguments);
    report = nlohmann::json::parse(support::read_file(folder.path() / "report.json"));
    CHECK(report["exit_code"] == status);
    return status;
  }

  int linked(const std::string& ending) {
    return run("WARPLOOPS_DEVICE=sim '" ENDINGS "' " + ending);
  }
};

}  // namespace

TEST_CASE_METHOD(Endings, "course sim passes on the output and the exit status, and explains") {
  CHECK(course_sim("--annotate --lane-map --svg map.svg --arch 80 -- exit") == 7);
  CHECK(out.starts_with("hello 42 0.50    ff|\n"));
  CHECK_THAT(out, ContainsSubstring("12   numbers[threadIdx.x] ="));
  CHECK_THAT(out, ContainsSubstring("lane 31 "));
  CHECK(support::read_file(folder.path() / "map.svg").starts_with("<svg"));
  CHECK(report["hazards"].empty());
  REQUIRE(report["kernels"].size() == 1);
  const nlohmann::json& launch = report["kernels"][0];
  CHECK(launch["name"] == "greet(int*, int)");
  CHECK(launch["warp_instructions"] > 10);
  CHECK(launch["active_lanes"] < 32);
  CHECK(launch["load_sectors"] == 1);
  CHECK(launch["store_sectors"] == 4);
  CHECK(launch["estimated_seconds"] > 0);
}

TEST_CASE_METHOD(Endings, "course sim fails on a hazard") {
  CHECK(course_sim("hazard") == 1);
  CHECK_THAT(errors, ContainsSubstring("my $HOME é.cu:17: race\n     17 | numbers[0] ="));
  CHECK(report["kernels"].size() == 2);
  REQUIRE(report["hazards"].size() == 1);
  CHECK(report["hazards"][0]["kind"] == "race");
  CHECK(report["hazards"][0]["file"] == source);
  CHECK(report["hazards"][0]["line"] == 17);
  CHECK(report["hazards"][0]["related"][0]["line"] == 36);
  REQUIRE(report["notes"].size() == 1);
  CHECK(report["notes"][0]["kind"] == "leak");
  CHECK(report["notes"][0]["line"] == 31);
}

TEST_CASE_METHOD(Endings, "course sim writes its report however the program ends") {
  const auto check_stop = [&](const std::string& kind, int line) {
    CHECK(report["stop"]["kind"] == kind);
    CHECK(report["stop"]["line"] == line);
  };
  CHECK(course_sim("crash") == 137);
  CHECK(report["kernels"].size() == 1);
  CHECK(course_sim("assert") == 3);
  check_stop("assertion", 21);
  CHECK(course_sim("endless --budget 10000") == 1);
  check_stop("budget", 25);
  CHECK(course_sim("interrupted") == 130);
  check_stop("interrupted", 25);
  CHECK_THAT(errors, ContainsSubstring("`wander` is running here"));
  CHECK(course_sim("unsupported") == 1);
  check_stop("unsupported", 39);
  CHECK(course_sim("--nvcc=-Dnumbers=1") == 2);
  CHECK(report["program"] == "did not build");
}

TEST_CASE_METHOD(Endings, "course sim refuses bad requests before it builds") {
  CHECK(run("'" COURSE_SIM "' absent.cu") == 2);
  CHECK(run("'" COURSE_SIM "' 'my $HOME é.cu' --json no/such/folder.json") == 2);
  CHECK(run("'" COURSE_SIM "' 'my $HOME é.cu' --json 'my $HOME é.cu'") == 2);
  CHECK(run("'" COURSE_SIM "' 'my $HOME é.cu' -o 'my $HOME é.cu'") == 2);
  CHECK(run("'" COURSE_SIM "' 'my $HOME é.cu' -c") == 2);
  CHECK(run("'" COURSE_SIM "' '" ENDINGS "'") == 2);
  CHECK_THAT(errors, ContainsSubstring("was not built with nvcc-sim"));
  CHECK(support::read_file(source) == support::read_file(ENDINGS_SOURCE));
}

TEST_CASE_METHOD(Endings, "a program that collects no reports still fails on what is found") {
  CHECK(linked("") == 0);
  CHECK(out == "hello 42 0.50    ff|\n");
  CHECK(errors.empty());
  CHECK(linked("hazard") == 1);
  CHECK_THAT(errors, ContainsSubstring("endings.cu:17: race"));
  CHECK(linked("late") == 1);
  CHECK_THAT(errors, ContainsSubstring("endings.cu:17: race"));
  CHECK(linked("unsupported") == 1);
  CHECK_THAT(errors, ContainsSubstring("cudaDeviceEnablePeerAccess"));
}

TEST_CASE_METHOD(Endings, "without a GPU the simulator steps in, unless the GPU is demanded") {
  CHECK(run("CUDA_VISIBLE_DEVICES= WARPLOOPS_DEVICE=auto '" ENDINGS "' exit") == 7);
  CHECK(out.starts_with("hello"));
  CHECK(run("CUDA_VISIBLE_DEVICES= WARPLOOPS_DEVICE=gpu '" ENDINGS "'") == 1);
  CHECK_THAT(errors, ContainsSubstring("the GPU was asked for, but cannot be used: "));
  CHECK(run("WARPLOOPS_DEVICE=cpu '" ENDINGS "'") == 1);
  CHECK_THAT(errors, ContainsSubstring("'cpu' is no device"));
}

TEST_CASE_METHOD(Endings, "course sim advises, and compares a run with an earlier one") {
  CHECK(course_sim("") == 0);
  CHECK_THAT(errors, ContainsSubstring("greet is bound by"));
  CHECK(report["kernels"][0]["estimated_seconds_if_full"] <
        report["kernels"][0]["estimated_seconds"]);
  CHECK(report["advice"].is_array());
  CHECK(course_sim("--compare report.json -- hazard") == 1);
  CHECK_THAT(out, ContainsSubstring("all kernels"));
  CHECK_THAT(out,
             ContainsSubstring("launches                                   1         2    +100%"));
  CHECK(run("'" COURSE_SIM "' 'my $HOME é.cu' --compare out") == 2);
  CHECK_THAT(errors, ContainsSubstring("out is no report of ./course sim --json"));
}
