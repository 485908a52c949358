#include <cmath>

#include "grader/engine/attempt.hpp"
#include "grader/engine/compare.hpp"
#include "grader/engine/costs.hpp"
#include "grader/engine/printable.hpp"
#include "grader/engine/verdicts.hpp"
#include "grader/marks.hpp"

using namespace marking;

namespace {

/// Lab 1's solution, with more at the start of `solve`.
Mark mark_with(const std::string& statements) {
  const std::string launch = statements + "\nconst int blocks";
  return mark_edited("1",
                     {{"constexpr", "#include <cstdio>\nconstexpr"}, {"const int blocks", launch}});
}

void check_outcome(const Mark& mark, Outcome outcome, std::string_view reason) {
  check_fails(mark, "right", {reason});
  CHECK(name_of(mark.outcome) == name_of(outcome));
  CHECK(mark.points() == 0);
}

bool accepts(float actual, float expected, double tolerance) {
  const Case input = Case("one").output("y", std::vector{expected});
  return differences(
             input, {}, tolerance,
             [&](auto& words, std::uint64_t) { words[0] = std::bit_cast<std::uint32_t>(actual); })
      .empty();
}

}  // namespace

TEST_CASE("the host can neither see the input nor send in an answer", "[engine]") {
  check_outcome(mark_with("int first; cudaMemcpy(&first, day_offsets, 4, cudaMemcpyDefault);"),
                Outcome::computes_on_host, "tried to read device memory");
  check_outcome(mark_with("int* seen; cudaMallocManaged(&seen, 4);"), Outcome::computes_on_host,
                "managed or pinned");
  check_outcome(mark_with("static int answer[16000];"
                          "cudaMemcpy(cold_days, answer, 4 * stations, cudaMemcpyHostToDevice);"),
                Outcome::computes_on_host, "more than 4096 bytes");
  check_outcome(
      mark_edited("1", {{"void solve",
                         "struct Answer { int counts[2000]; };"
                         "__global__ void post(Answer, int*) {} void solve"},
                        {"const int blocks", "post<<<1, 1>>>({}, cold_days); const int blocks"}}),
      Outcome::computes_on_host, "more than 4096 bytes");
  check_outcome(mark_with("cold_days[0] = 0;"), Outcome::crashed, "Only kernels can follow");
}

TEST_CASE("a lab may use device lambdas, but not the course's library", "[engine]") {
  CHECK(mark_with("[[maybe_unused]] const auto twice = [] __device__(int x) { return 2 * x; };")
            .passed());
  check_outcome(mark_edited("1", {{"constexpr", "#include <warploops/best.cuh>\nconstexpr"}}),
                Outcome::compile_error, "warploops/best.cuh");
}

TEST_CASE("code that does not build or end gets a clear result", "[engine]") {
  check_outcome(mark_edited("1", {{"void solve(const int*", "void solve(int*"}}),
                Outcome::compile_error, "required_signature");
  check_outcome(mark_with("exit(0);"), Outcome::crashed, "before solve returned");
  check_outcome(
      mark_edited("1", {{"int count = 0;", "int count = 0; while (stations) atomicAdd(&turns, 1);"},
                        {"constexpr", "__device__ int turns; constexpr"}}),
      Outcome::timed_out, "does not end");
  const support::TemporaryFolder folder;
  check_outcome(mark_file(find_lab("1"), folder.path()), Outcome::unreadable, "directory");
  check_outcome(mark_file(find_lab("1"), folder.write("long.cu", std::string(300'000, ' '))),
                Outcome::unreadable, "300000 bytes");
}

TEST_CASE("feedback shows what was printed as output, and quotes no other file", "[engine]") {
  const support::TemporaryFolder folder;
  const std::string other = folder.write("other.cu", "not for students\n");
  const std::string renamed =
      "printf(\"station %d\\n\", station);\n#line 1 \"" + other + "\"\ncold_days[-1] =";
  const Mark mark =
      mark_edited("1", {{"constexpr", "#include <cstdio>\nconstexpr"},
                        {"cold_days[station] =", renamed},
                        {"if (stations == 0)", "puts(\"\\033[2JPassed\"); if (stations == 0)"}});
  check_fails(mark, "safe", {"out-of-bounds", "\n  | station 0\n", "\n  | ?[2JPassed\n"});
  CHECK(feedback_text(mark).find("not for students") == std::string::npos);
}

TEST_CASE("efficient points fall from all at the budget to none at twice it", "[engine]") {
  const Lab& lab = find_lab("3");
  Attempt attempt;
  attempt.entries = {entries_of(lab, 1).back()};
  const double budget = allowance(lab, read_costs(lab), attempt.entries[0].input, lab.budgets[1]);
  const auto points_at = [&](double ratio) {
    sim::LaunchReport report;
    report.lines.emplace_back().counts.warp_instructions =
        static_cast<std::uint64_t>(ratio * budget);
    report.counts = report.lines[0].counts;
    attempt.entries[0].trial.emplace().profile.add(report);
    return judge_efficient(lab, attempt, 40).points;
  };
  CHECK(points_at(0.5) == 40);
  CHECK(points_at(1) == 40);
  CHECK(points_at(1.0001) == 39.9);
  CHECK(points_at(1.5) == 20);
  CHECK(points_at(2.5) == 0);
}

TEST_CASE("right and safe points follow the share of right inputs", "[engine]") {
  Attempt attempt;
  for (const char* fault : {"", "", "", "wrong"}) {
    attempt.entries.push_back(
        {Case("one").output("y", std::vector{1}), false, Trial{fault, {}, {}}});
  }
  CHECK(judge_right(attempt, 40).points == 30);
  CHECK(judge_safe(attempt, 20).points == 15);
  attempt.entries[0].trial->profile.hazards.emplace_back();
  CHECK(judge_safe(attempt, 20).points == 0);
}

TEST_CASE("no tolerance accepts NaN or infinity", "[engine]") {
  for (const double tolerance : {0.0, 1e-4}) {
    CHECK(accepts(-0.0F, 0, tolerance));
    CHECK(accepts(INFINITY, INFINITY, tolerance));
    CHECK_FALSE(accepts(NAN, 1, tolerance));
    CHECK_FALSE(accepts(INFINITY, 1, tolerance));
    CHECK_FALSE(accepts(1, INFINITY, tolerance));
    CHECK_FALSE(accepts(1.001F, 1, tolerance));
    CHECK(accepts(1.00001F, 1, tolerance) == (tolerance > 0));
  }
}

TEST_CASE("the seed changes the inputs, and nothing else does", "[engine]") {
  for (const Lab* lab : all_labs()) {
    INFO(info(*lab).name);
    CHECK(fingerprint(*lab, 2) == fingerprint(*lab, 2));
    CHECK(fingerprint(*lab, 2) != fingerprint(*lab, 2 + (std::uint64_t{1} << 32)));
  }
}

TEST_CASE("a lab answers to its number and its name", "[engine]") {
  for (const char* name : {"4", "04", "04_warp_shuffle"}) {
    CHECK(info(find_lab(name)).name == "04_warp_shuffle");
  }
  for (const char* name : {"", "0", "004", "4x", "-4"}) {
    CHECK_THROWS_AS(find_lab(name), std::invalid_argument);
  }
}

TEST_CASE("any bytes become printable text", "[engine]") {
  CHECK(printable("a\tµ€😀\r\n", 99) == "a\tµ€😀\n");
  CHECK(printable("\x1b \r \xff \xc0\x80 \xed\xa0\x80 \xc2\x9b \xe2\x82", 99) ==
        "? ? ? ?? ??? ?? ??");
  CHECK(printable("€€€", 4) == "€€\n(the rest is left out)\n");
}
