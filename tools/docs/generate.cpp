#include "docs/generate.hpp"

#include <fmt/format.h>

#include <regex>
#include <stdexcept>

#include "docs/chart.hpp"
#include "docs/excerpt.hpp"
#include "docs/tables.hpp"
#include "support/text.hpp"

namespace docs {
namespace {

/// A directive's words, without those at the end that say how to show it.
struct Call {
  Checkout& checkout;
  const Path& page;
  const Directive& directive;
  Words words;
  Style style{};
  std::string card = "h100";

  const Results& recorded(int word) const { return checkout.recorded(words[word], card); }
  const Row& row(int word) const { return recorded(1).at(words[word]); }
  Words list(int word) const { return support::split(words[word], ','); }

  Generated image(const Picture& picture) const {
    const std::string plain = std::regex_replace(picture.description, std::regex(R"([\[\]"])"), "");
    const Path file = ("/" / *figure_of(directive)).lexically_relative("/" / page.parent_path());
    return {fmt::format("![{}]({})\n", plain, file.string()), picture.svg};
  }
};

Generated fenced(const char* language, const std::string& code) {
  return {fmt::format("```{}\n{}```\n", language, code)};
}

Generated code(const Call& call) {
  const std::string source = call.checkout.read(linked_file(call.page, call.words[1]));
  if (call.directive.has_quotes) {
    if (call.words.size() != 4) throw std::runtime_error("give a first and a last text");
    return fenced("cpp", lines_between(source, call.words[2], call.words[3]));
  }
  std::string text = definition(source, call.words[2]);
  for (std::size_t i = 3; i < call.words.size(); ++i)
    text += "\n" + definition(source, call.words[i]);
  return fenced("cpp", text);
}

Generated results(const Call& call) {
  const Results& results = call.recorded(1);
  const Words steps = call.list(2);
  return {results_table(results, steps, results.cases(call.words[3], steps), call.style)};
}

Generated fields(const Call& call) {
  const Results& results = call.recorded(1);
  const std::string& step = call.words[2];
  return {fields_table(results, step, results.cases(call.words[3], {step}), call.list(4))};
}

Generated chart(const Call& call) {
  const Results& results = call.recorded(2);
  const Words steps = call.list(3);
  return call.image(
      bar_chart(results, steps, results.cases(call.words[4], steps), call.style.gcups));
}

Generated counts(const Call& call) {
  const std::string filter =
      fmt::format("--benchmark_filter=^{}/{}$", regex_for(call.words[2]), regex_for(call.words[3]));
  const Results results(call.checkout.simulate(call.words[1], {filter}, "--benchmark_out"));
  const Words steps = call.list(2);
  return {counts_table(results, steps, results.cases(call.words[3], steps), call.list(4))};
}

Generated lane_map(const Call& call) {
  const std::string& svg = call.checkout.simulate(
      call.words[2], {call.words.begin() + 3, call.words.end()}, "--lane-map-svg");
  const std::size_t close = svg.find("</title>");
  if (close == std::string::npos) throw std::runtime_error("the lane map has no title");
  return call.image({svg, Span{svg.rfind('>', close) + 1, close}.of(svg)});
}

Generated sass(const Call& call) {
  const Words& words = call.words;
  const std::string kernel = machine_code(call.checkout.disassemble(words[1]), words[2]);
  const int skip = words.size() > 5 ? std::stoi(words[5]) : 0;
  return fenced("text", lines_between(kernel, words[3], words[4], skip));
}

Standing standing(const Call& call) { return {call.recorded(1), call.words[2]}; }

struct Kind {
  const char* arguments;
  Generated (*make)(const Call&);
};

const std::map<std::string, Kind> blocks = {
    {"code", {"PATH NAME...", code}},
    {"results", {"CH STEPS CASES", results}},
    {"standing", {"CH CASES", [](const Call& c) { return Generated{standing(c).table(c.style)}; }}},
    {"fields", {"CH STEP CASES COLUMNS", fields}},
    {"chart", {"NAME CH STEPS CASES", chart}},
    {"counts", {"CH STEPS CASES COLUMNS", counts}},
    {"lane-map", {"NAME CH FLAGS...", lane_map}},
    {"sass", {"CH KERNEL FIRST LAST...", sass}}};

Generated ratio(const Call& call) {
  return {support::times(call.row(2).seconds() / call.row(3).seconds())};
}

Generated share(const Call& call) {
  return {support::percent(share_of_limit(call.recorded(1), call.row(2)))};
}

Generated field(const Call& call) { return {plain_number(call.row(2).counter(call.words[3]))}; }
Generated speed_up(const Call& call) { return {support::times(standing(call).speed_up())}; }
Generated of_limit(const Call& call) { return {support::percent(standing(call).share())}; }

const std::map<std::string, Kind> values = {
    {"time", {"CH ROW", [](const Call& c) { return Generated{measure(c.row(2), false)}; }}},
    {"gcups", {"CH ROW", [](const Call& c) { return Generated{measure(c.row(2), true)}; }}},
    {"ratio", {"CH ROW_A ROW_B", ratio}},
    {"share", {"CH ROW", share}},
    {"field", {"CH ROW COUNTER", field}},
    {"speed-up", {"CH CASES", speed_up}},
    {"of-limit", {"CH CASES", of_limit}}};

void take_last_words(Call& call) {
  for (; call.words.size() > 1; call.words.pop_back()) {
    const std::string& word = call.words.back();
    if (word == "transposed") {
      call.style.transposed = true;
    } else if (word == "gcups") {
      call.style.gcups = true;
    } else if (word == "h200" || word == "cpu") {
      call.card = word;
    } else {
      return;
    }
  }
}

}  // namespace

bool depends_on_toolkit(const Directive& directive) {
  const std::string& kind = directive.words[0];
  return kind == "counts" || kind == "lane-map" || kind == "sass";
}

std::optional<Path> figure_of(const Directive& directive) {
  const Words& words = directive.words;
  if (words.size() < 2 || (words[0] != "chart" && words[0] != "lane-map")) return {};
  if (!std::regex_match(words[1], std::regex(R"([\w-]+)"))) {
    throw std::runtime_error("a figure's name has only letters, digits, - and _");
  }
  return generated_folder / (words[1] + ".svg");
}

Generated generate(Checkout& checkout, const Path& page, const Directive& directive) {
  const std::string& name = directive.words[0];
  const auto& kinds = directive.is_inline ? values : blocks;
  if (!kinds.contains(name)) throw std::runtime_error("there is no directive \"" + name + "\"");
  const Kind& kind = kinds.at(name);

  Call call{checkout, page, directive, directive.words};
  const bool takes_more = std::string_view(kind.arguments).ends_with("...");
  if (!takes_more) take_last_words(call);
  const std::size_t needed = 1 + support::split(kind.arguments, ' ').size();
  if (call.words.size() < needed || (call.words.size() > needed && !takes_more)) {
    throw std::runtime_error(fmt::format("the form is: {} {}", name, kind.arguments));
  }
  Generated generated = kind.make(call);
  if (!directive.is_inline) generated.text = "\n\n" + generated.text + "\n";
  return generated;
}

}  // namespace docs
