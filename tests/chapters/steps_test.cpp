#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <set>

#include "harness/chapter.hpp"
#include "harness/options.hpp"
#include "harness/trial.hpp"
#include "sim/runtime/session.hpp"

using harness::Role;
using harness::Verdict;

namespace {

/// A step, with the edges of its problem.
struct Entry {
  harness::Step step;
  harness::Cases (*edges)();
};

/// Each step of the chapter once, with each problem's limit.
std::vector<Entry> all_steps() {
  std::vector<Entry> entries;
  std::set<std::pair<std::string, harness::Cases (*)()>> seen;
  for (harness::Question& question : harness::chapter().questions) {
    question.steps.push_back(harness::limit_step());
    for (const harness::Step& step : question.steps) {
      if (seen.emplace(step.name, question.inputs.edges).second)
        entries.push_back({step, question.inputs.edges});
    }
  }
  return entries;
}

/// On a GPU this does nothing.
void start_blocks(sim::BlockOrder order) {
  sim::Options machine = sim::options();
  machine.block_order = order;
  sim::configure(machine);
}

void check_on_edges(const Entry& entry) {
  start_blocks(sim::BlockOrder::reverse);  // The usual order would hide a missing ticket.
  for (const harness::Case& edge : entry.edges()) {
    const harness::Result result = harness::check(entry.step, *edge.make());
    INFO(entry.step.name << " on " << edge.name << ": " << result.remark);
    CHECK(result.verdict == (entry.step.role == Role::limit ? Verdict::unchecked : Verdict::right));
  }
}

/// Whether a plain run of the chapter shows the step failing.
bool is_exposed(const std::string& name) {
  for (const harness::Question& question : harness::chapter().questions) {
    const auto step = std::ranges::find(question.steps, name, &harness::Step::name);
    if (step == question.steps.end()) continue;
    for (const harness::Case& input : question.inputs.cases({})) {
      if (harness::check(*step, *input.make()).verdict == Verdict::exposed) return true;
    }
  }
  return false;
}

}  // namespace

TEST_CASE("every step that is not flawed is right on the edges", "[right]") {
  for (const Entry& entry : all_steps()) {
    if (entry.step.role != Role::flawed && !entry.step.why_unavailable) check_on_edges(entry);
  }
}

// A test of its own, so that it shows as skipped where the step cannot run.
TEST_CASE("and so is a step that needs a certain card or library", "[.optional]") {
  std::string skipped;
  for (const Entry& entry : all_steps()) {
    if (!entry.step.why_unavailable) continue;
    if (const std::string reason = harness::why_skipped(entry.step); !reason.empty()) {
      skipped += entry.step.name + ": " + reason + '\n';
    } else {
      check_on_edges(entry);
    }
  }
  if (!skipped.empty()) SKIP(skipped);
}

// The flaws that a card may let through are exposed on every machine by copies_test.cpp.
TEST_CASE("the chapter's run exposes every flawed step", "[flawed]") {
  start_blocks(sim::BlockOrder::forward);
  std::vector<std::string> got_away;
  for (const auto& [step, edges] : all_steps()) {
    if (step.role != Role::flawed || !(sim::simulating() || step.fails_on_gpu)) continue;
    if (!is_exposed(step.name)) got_away.push_back(step.name);
  }
  CAPTURE(got_away);
  CHECK(got_away.empty());
}
