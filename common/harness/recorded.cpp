#include "harness/recorded.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "sim/runtime/session.hpp"
#include "support/text.hpp"
#include "support/text_file.hpp"

namespace harness {

Recorded::Recorded(const Chapter& chapter, const Options& options) : options_(options) {
  const std::string file = CARD_RESULTS "/" + chapter.title.substr(0, 2) + ".json";
  const bool is_default = !options.asks_for_rows() && !options.size && !options.sweep;
  if (!sim::simulating() || !is_default || !std::filesystem::exists(file)) return;
  const auto report = nlohmann::json::parse(support::read_file(file));
  for (const nlohmann::json& row : report.at("benchmarks")) {
    if (row.at("real_time") > 0) seconds_[row.at("name")] = row.at("real_time").get<double>() * 1e-6;
  }
}

std::string Recorded::objection(const Question& question, Table estimates) const {
  if (seconds_.empty()) return {};
  Options on_card = options_;
  on_card.as_recorded = true;
  const Cases small = question.inputs.cases(options_);
  const Cases large = question.inputs.cases(on_card);
  const std::string estimated = question.notice(estimates);
  for (Section& section : estimates) {
    const Case& input = large.at(std::ranges::find(small, section.name, &Case::name) - small.begin());
    for (Result& result : section.results) {
      if (!result.time) continue;
      const auto recorded = seconds_.find(result.step + '/' + input.name);
      result.time = recorded == seconds_.end() ? std::nullopt : std::optional(Time{recorded->second});
    }
  }
  const std::string measured = question.notice(estimates);
  return say_the_same(estimated, measured) ? "" : measured;
}

bool say_the_same(const std::string& a, const std::string& b) {
  const auto are_alike = [](const std::string& one, const std::string& other) {
    const double x = std::strtod(one.c_str(), nullptr);
    const double y = std::strtod(other.c_str(), nullptr);
    const bool is_figure = one.find_first_of("-_") == std::string::npos && x > 0 && y > 0;
    return is_figure ? std::max(x, y) <= 1.25 * std::min(x, y) : one == other;
  };
  return std::ranges::equal(support::split(a, ' '), support::split(b, ' '), are_alike);
}

}  // namespace harness
