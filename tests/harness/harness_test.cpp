#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "gpu/stopwatch.hpp"
#include "harness/runner.hpp"
#include "harness/table.hpp"
#include "problems/ragged/reference.hpp"
#include "problems/ragged/shapes.hpp"
#include "problems/ragged/workload.hpp"
#include "sim/runtime/session.hpp"
#include "support/text.hpp"

using Catch::Matchers::ContainsSubstring;
using namespace harness;

namespace {

void write(const ragged::Job& job, const std::vector<ragged::Best>& best) {
  gpu::copy(job.best, best.data(), best.size());
  gpu::finish();
}

void copies_reference(const ragged::Job& job) { write(job, reference(job.host, job.score)); }

void does_nothing(const ragged::Job& /*job*/) {}

void writes_nan(const ragged::Job& job) {
  std::vector<ragged::Best> best = reference(job.host, job.score);
  best.back().score = NAN;
  write(job, best);
}

problems::Plan works_only_once(const ragged::Job& job) {
  return {.call = [job, done = false]() mutable {
    if (!std::exchange(done, true)) copies_reference(job);
  }};
}

Forecast takes_a_minute(const ragged::Job& /*job*/) { return {60, "many values"}; }

Result timed(const std::string& name, Role role, double microseconds) {
  return {name, role, Verdict::right, "", Time{microseconds * 1e-6, 0.01, 15}};
}

Section section(const std::string& name, std::vector<Result> results) {
  return {name, "rows", {1e6, "values", 1}, std::move(results)};
}

}  // namespace

TEST_CASE("no step passes on what an earlier one left, or on NaN") {
  ragged::Workload workload(ragged::generate("0-4", 50, 1), ragged::Score::cheap);
  CHECK(check(step("right", copies_reference), workload).verdict == Verdict::right);
  CHECK(check(step("idle", does_nothing), workload).verdict == Verdict::wrong);
  CHECK(check(step("nan", writes_nan), workload).verdict == Verdict::wrong);
  CHECK(check(flawed("idle", does_nothing), workload).verdict == Verdict::exposed);
  CHECK(check(flawed("right", copies_reference), workload).verdict == Verdict::lucky);

  // A GPU runs it again for the timing; the simulator runs each step once.
  const Result once = check_and_time(step("once", works_only_once), workload, {});
  CHECK(once.verdict == (sim::simulating() ? Verdict::right : Verdict::wrong));
}

TEST_CASE("a slow step is skipped unless it is the last, and a wrong one fails the run") {
  const Chapter chapter{
      "",
      {{"",
        ragged_rows({{"31-33"}, {ragged::Score::plain}, {99, 99}}),
        {step("early", copies_reference).slow_when(takes_a_minute), step("idle", does_nothing),
         step("last", copies_reference).slow_when(takes_a_minute)},
        winners}}};
  const Options options;
  const Agenda agenda = make_agenda(chapter, options);
  Runner runner(agenda, options);
  std::vector<Verdict> verdicts;
  for (const Row* row : agenda.distinct_rows()) verdicts.push_back(runner.run(*row).verdict);

  CHECK(verdicts ==
        std::vector{Verdict::skipped, Verdict::wrong, Verdict::right, Verdict::unchecked});
  CHECK(runner.failures() == std::vector<std::string>{"idle/31-33/plain/99"});
  CHECK_THAT(runner.new_tables(), ContainsSubstring("many values, an estimated 60 s"));
}

TEST_CASE("a time is the median, whatever the outliers") {
  CHECK(gpu::summarise({9, 1, 2, 1000, 3}).seconds == 3);
  CHECK(gpu::summarise({1, 3}).seconds == 2);
  CHECK(gpu::summarise({4, 4, 4, 4, 1000}).spread == 0);
}

TEST_CASE("notices follow the results") {
  const Table table = {
      section("x/cheap/9", {timed("a", Role::step, 40), timed("b", Role::final, 10),
                            timed("p", Role::peer, 80), timed("limit", Role::limit, 9)}),
      section("y/cheap/9", {timed("a", Role::step, 5), timed("b", Role::final, 10),
                            timed("p", Role::peer, 5), timed("limit", Role::limit, 4)})};
  CHECK(speed_up("b", "a")(table) == "b is 0.50× (y) to 4.00× (x) as fast as a.");
  CHECK(speed_up("b", "absent")(table).empty());
  CHECK(room_left(table) == "The fastest step has 85% of the limit on average.");
  CHECK(winners(table) == "Fastest: a on y, b on x.");
  CHECK(final_standing(table) ==
        "The library has 2.00× the best peer's speed (least: 0.50×) and 60% of the limit on "
        "average.");
  CHECK(cost_of_shape("x", "y")(table) == "Time on x over time on y: 2.00× (cheap).");
  CHECK(break_even("a", "p", "b")(table) == "Uses until it pays: 3 on x, never on y.");
}

TEST_CASE("a table stays within 100 columns") {
  std::string long_text;
  for (int word = 0; word < 60; ++word) long_text += "word ";
  const Table table = {section("x", {timed("a_step_with_long_name", Role::step, 3e6),
                                     timed("b", Role::step, 2),
                                     {"c", Role::step, Verdict::skipped, long_text}})};
  for (const std::string& line :
       support::split(format_table(long_text, table, long_text, false), '\n')) {
    CHECK(std::ranges::count_if(line, [](char byte) { return (byte & 0xc0) != 0x80; }) <= 100);
  }
}
