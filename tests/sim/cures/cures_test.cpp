// Each mistake is named with its lines, and doing as the report says gives a clean and right run.

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <filesystem>
#include <string>
#include <vector>

#include "sim/command/run.hpp"
#include "sim/explain/hazard_text.hpp"
#include "sim/explain/source.hpp"
#include "support/text.hpp"

using Catch::Matchers::ContainsSubstring;
using support::Output;

namespace {

struct Mistake {
  std::string name;
  std::string kind;
  std::string words;
};

std::vector<Mistake> all_mistakes() {
  std::vector<Mistake> all;
  for (const std::string& line :
       support::split(support::run({{LINKED}, Output::captured}).output, '\n')) {
    std::vector<std::string> fields = support::split(line, '|');
    fields.resize(3);
    if (!line.empty()) all.push_back({fields[0], fields[1], fields[2]});
  }
  REQUIRE(all.size() > 50);
  return all;
}

/// The lines that end in a comment with this name.
std::vector<sim::SourceLine> marked_lines(const std::string& name) {
  std::vector<sim::SourceLine> marked;
  for (const auto& file :
       std::filesystem::directory_iterator(std::filesystem::path(__FILE__).parent_path())) {
    const std::vector<std::string> lines = sim::source_lines(file.path());
    for (std::uint32_t i = 0; i < lines.size(); ++i) {
      if (lines[i].ends_with("// " + name)) marked.push_back({file.path(), i + 1});
    }
  }
  return marked;
}

sim::command::Simulation simulate(const support::Words& words) {
  return sim::command::run_on_simulator(words, {}, Output::captured);
}

}  // namespace

TEST_CASE("each mistake is named, with its lines and its cure") {
  for (const auto& [name, kind, words] : all_mistakes()) {
    const auto [outcome, profile] = simulate({SIMULATED, name});
    const bool is_note = kind.starts_with("note: ");
    INFO(name << '\n' << sim::notes_text(profile) << sim::problems_text(profile));
    CHECK(profile.clean() == is_note);
    CHECK((is_note || outcome.exit_code != 0));

    const std::vector<sim::Hazard>& found = is_note ? profile.notes : profile.hazards;
    const std::string text =
        found.empty()
            ? sim::stop_text(profile.stop)
            : sim::hazard_text(found.front(), is_note ? sim::Level::note : sim::Level::hazard);
    CHECK_THAT(text.substr(0, text.find('\n')), Catch::Matchers::EndsWith(": " + kind));
    CHECK_THAT(found.empty() ? profile.stop.message : sim::explanation(found.front()),
               ContainsSubstring(words));
    for (const sim::SourceLine& line : marked_lines(name)) {
      CHECK_THAT(text, ContainsSubstring(sim::place(line) + ':'));
    }
  }
}

TEST_CASE("each cure gives a clean and right run") {
  for (const auto& [name, kind, words] : all_mistakes()) {
    const auto [outcome, profile] = simulate({SIMULATED, name, "cured"});
    INFO(name << '\n' << sim::notes_text(profile) << sim::problems_text(profile));
    CHECK(profile.clean());
    CHECK(outcome.succeeded());
    // Lanes that drop what they shuffle from absent ones are right, and get a note.
    CHECK(profile.notes.size() == (kind == "bad-mask" ? 1 : 0));
  }
}

TEST_CASE("each cure is right on whichever device is here") {
  for (const Mistake& mistake : all_mistakes()) {
    INFO(mistake.name);
    CHECK(support::run({{LINKED, mistake.name, "cured"}, Output::captured}).succeeded());
  }
}

TEST_CASE("a program that only links the runtime prints its hazards and fails, but not for notes") {
  for (const auto& [name, kind, words] : all_mistakes()) {
    const support::Outcome outcome =
        support::run({{LINKED, name}, Output::captured, {"WARPLOOPS_DEVICE=sim"}});
    INFO(name);
    if (kind.starts_with("note: ")) {
      CHECK_THAT(outcome.output, !ContainsSubstring(".cu:"));
    } else {
      CHECK_THAT(outcome.output, ContainsSubstring(": " + kind + '\n'));
      CHECK_FALSE(outcome.succeeded());
    }
  }
}
