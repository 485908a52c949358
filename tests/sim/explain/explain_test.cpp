#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <sstream>
#include <string>

#include "sim/explain/columns.hpp"
#include "sim/explain/estimate.hpp"
#include "sim/explain/hazard_text.hpp"
#include "sim/explain/lane_map.hpp"
#include "sim/explain/source.hpp"
#include "sim/explain/tables.hpp"
#include "support/temporary_folder.hpp"
#include "support/text.hpp"

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::WithinRel;

namespace {

std::size_t widest_line(const std::string& text) {
  std::size_t widest = 0;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) widest = std::max(widest, line.size());
  return widest;
}

/// A launch of a made-up kernel: all lanes run line 1, then lane 0 alone runs line 3.
struct Example {
  support::TemporaryFolder folder;
  std::string file = folder.write(
      "a.cu", "  if (x < y && \"\x1b[2J\")\n\n\tloop(" + std::string(200, 'z') + ");\r\n");
  sim::LaunchReport report;

  Example() {
    report.kernel = "_Z6raggedIiEvPT_";
    report.lines = {{{file, 1}, {.warp_instructions = 2, .lane_instructions = 64}},
                    {{file, 3},
                     {.warp_instructions = 6,
                      .lane_instructions = 6,
                      .load_sectors = 24000,
                      .ideal_load_sectors = 3000}}};
    for (const sim::LineCounts& line : report.lines) report.counts += line.counts;
    report.traces = {{7, 1, {{0xffffffff, 0, 2}, {1, 1, 6}}, false}};
  }

  sim::Profile profile() const {
    sim::Profile profile;
    profile.add(report);
    return profile;
  }
};

sim::Operation launch_with(const sim::Timing& timing) { return {.timing = timing}; }

}  // namespace

TEST_CASE("names") {
  CHECK(sim::demangle("_Z6raggedIiEvPT_") == "void ragged<int>(int*)");
  CHECK(sim::demangle("f") == "f");
  CHECK(sim::short_name("void (anonymous namespace)::a::run<b::c, 3>(int (*)(int))") == "run<c,3>");
  CHECK(sim::short_name("void pull<8>(int*)") == "pull<8>");
  CHECK(sim::short_name("void cub::Scan<cub::Policy<int, 128, 15>, int*, long*, float*>(int)") ==
        "Scan<...>");
  CHECK(sim::short_name("plain") == "plain");
}

TEST_CASE("a chapter's report has the released fields, and its table reads them") {
  sim::LaunchReport report;
  report.counts = {.warp_instructions = 2000,
                   .lane_instructions = 37'000,
                   .load_sectors = 96,
                   .ideal_load_sectors = 8};
  sim::Profile profile;
  profile.add(report);
  CHECK(sim::benchmark_counters(profile) ==
        std::map<std::string, double>{{"warp_instructions", 2000},
                                      {"active_lanes", 18.5},
                                      {"load_sectors", 96},
                                      {"fewest_load_sectors", 8},
                                      {"store_sectors", 0},
                                      {"fewest_store_sectors", 0},
                                      {"bank_conflicts", 0},
                                      {"atomics", 0},
                                      {"barriers", 0},
                                      {"launches", 1}});
  CHECK(sim::count_headings() == " instr lanes  loads stores  bank  atom   bar grids");
  CHECK(sim::count_cells(profile) == " 2.00k  18.5  12.0×      –     0     0     0     1");
}

TEST_CASE_METHOD(Example, "a profile adds up a kernel's launches, and keeps each bug once") {
  report.hazards = {{sim::HazardKind::race, {file, 1}, {file, 3}, {}, "Wait."}};
  sim::Profile twice = profile();
  std::swap(report.lines[0], report.lines[1]);
  report.traces[0].steps = {{1, 0, 100}};
  twice.add(report);
  CHECK(twice.launches() == 2);
  CHECK(twice.hazards.size() == 1);
  REQUIRE(twice.kernels.size() == 1);
  const sim::KernelProfile& kernel = twice.kernels[0];
  CHECK(kernel.lines.at(1).counts.load_sectors == 48000);
  CHECK(kernel.lines.at(kernel.traces.at(0).steps.at(0).line).source.line == 3);
}

TEST_CASE_METHOD(Example, "a race shows both its lines, and source cannot command the terminal") {
  const std::string text =
      sim::hazard_text({sim::HazardKind::race, {file, 3}, {file, 1}, {}, "Add a barrier."});
  CHECK(text.starts_with(file + ":3: race\n      3 | loop(zzz"));
  CHECK_THAT(text, ContainsSubstring(file + ":1: the other access is here"));
  CHECK(text.ends_with("  Add a barrier.\n"));
  CHECK(text.find('\x1b') == std::string::npos);
  CHECK(sim::source_text({"/dev/zero", 1}).empty());
  CHECK(sim::source_text({file, 99}).empty());
}

TEST_CASE_METHOD(Example, "the lane map shows who works, who idles, and on which line") {
  const std::string text = sim::lane_map_text(profile().kernels[0]);
  CHECK(text.starts_with("ragged<int>, block 7, warp 1: 8 instructions, 8.8 of 32 lanes active\n"));
  CHECK_THAT(text, ContainsSubstring("lane  0 AABBBBBB\nlane  1 AA......\n"));
  CHECK_THAT(text, ContainsSubstring("B   75%   1.0  a.cu:3  loop("));
  CHECK(sim::lane_map_text({}).empty());
}

TEST_CASE_METHOD(Example, "a long life on many lines still fits the terminal") {
  for (std::uint32_t line = 2; line < 40; ++line) {
    report.lines.push_back({{file, line + 10}, {}});
    report.traces[0].steps.push_back({0xffff, line, 1000 + line});
  }
  const std::string text = sim::lane_map_text(profile().kernels[0]);
  CHECK(widest_line(text) == support::text_columns);
  CHECK_THAT(text, ContainsSubstring("other lines"));
}

TEST_CASE_METHOD(Example, "in the picture, source and titles stay text") {
  const std::string svg = sim::lane_map_svg(profile().kernels[0], "<script>");
  CHECK_THAT(svg, ContainsSubstring("if (x &#60; y &#38;&#38; &#34;[2J"));
  CHECK_THAT(svg, !ContainsSubstring("<script>"));
  CHECK(svg.ends_with("</svg>\n"));
}

TEST_CASE_METHOD(Example, "tables put counts beside source, and label the estimate") {
  const std::string source = sim::annotated_source(profile().kernels[0]);
  CHECK_THAT(source, ContainsSubstring("    6   1.0 24.0k  8.0×"));
  CHECK_THAT(source, ContainsSubstring("3   loop("));
  CHECK(widest_line(source) <= support::text_columns);
  const std::string table = sim::kernel_table(profile(), 4);
  CHECK_THAT(table, ContainsSubstring("a model"));
  CHECK(widest_line(table) <= support::text_columns);
}

TEST_CASE("the estimate follows whatever is scarcest") {
  constexpr std::uint64_t many = 1'000'000'000;
  const sim::Work busy = {.instructions = many};
  CHECK(sim::estimate(launch_with({}), 4).bound == "launches");
  CHECK(sim::estimate(launch_with({many, 1000, 0, 0, 0, 0, {}}), 4).bound == "latency");
  CHECK(sim::estimate(launch_with({1000, many, 0, 0, 0, 0, {}}), 4).bound == "memory");
  CHECK(sim::estimate(launch_with({1000, 0, many, 0, 0, 0, {}}), 4).bound == "atomics");
  CHECK(sim::estimate(launch_with({1000, 0, 0, 0, 0, 0, {{}, busy}}), 2).bound == "instructions");
}

TEST_CASE("a smaller machine has its share of the bandwidth") {
  const sim::Operation fill = {.kind = sim::OperationKind::fill, .bytes = std::uint64_t{1} << 40};
  CHECK_THAT(sim::estimate(fill, 4).seconds / sim::estimate(fill, 132).seconds,
             WithinRel(33, 0.001));
  CHECK(sim::scaled_to(66).l2_bytes == 25 << 20);
}

TEST_CASE("a graph starts its kernels sooner") {
  CHECK(sim::estimate(sim::Operation{.from_graph = true}, 4).seconds <
        sim::estimate(sim::Operation{}, 4).seconds / 2);
}
