#include "docs/results.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <nlohmann/json.hpp>
#include <regex>
#include <stdexcept>

#include "support/text.hpp"

namespace docs {
namespace {

void add_once(Words& words, const std::string& word) {
  if (std::ranges::find(words, word) == words.end()) words.push_back(word);
}

/// Splits at the commas that are outside braces.
Words split_patterns(const std::string& patterns) {
  Words parts(1);
  int depth = 0;
  for (const char c : patterns) {
    depth += (c == '{') - (c == '}');
    if (c == ',' && depth == 0) {
      parts.emplace_back();
    } else {
      parts.back() += c;
    }
  }
  return parts;
}

/// "a{b,c}" is "ab" and "ac".
Words choices_of(const std::string& pattern) {
  const std::size_t open = pattern.find('{');
  const std::size_t close = pattern.find('}', open);
  if (close == std::string::npos) return {pattern};
  Words all;
  for (const std::string& choice : support::split(Span{open + 1, close}.of(pattern), ',')) {
    const Words more = choices_of(pattern.substr(0, open) + choice + pattern.substr(close + 1));
    all.insert(all.end(), more.begin(), more.end());
  }
  return all;
}

bool is_size(const std::string& part) { return std::regex_match(part, std::regex("[0-9]{1,18}")); }

std::string short_size(const std::string& part) {
  if (!is_size(part)) return part;
  const auto size = std::stoull(part);
  if (size < 1 << 20 || !std::has_single_bit(size)) return fmt::to_string(fmt::group_digits(size));
  return fmt::format("2^{}", std::countr_zero(size));
}

Row row_of(const nlohmann::json& entry) {
  Row row;
  // Google Benchmark appends how a row was run to its name.
  static const std::regex how_run("(/iterations:1|/manual_time)+$");
  const std::string name = std::regex_replace(entry.at("name").get<std::string>(), how_run, "");
  row.step = name.substr(0, name.find('/'));
  row.input = name.substr(name.find('/') + 1);
  row.label = entry.value("label", "");
  if (entry.value("error_occurred", false)) throw std::runtime_error(name + " was wrong");
  if (entry.value("skipped", false)) {
    row.remark = entry.at("skip_message");
    constexpr std::string_view exposed = "exposed: ";
    row.verdict = row.remark.starts_with(exposed) ? "exposed" : "skipped";
    if (row.verdict == "exposed") row.remark.erase(0, exposed.size());
    return row;
  }
  for (const auto& [key, value] : entry.items()) {
    if (value.is_number()) row.counters[key] = value;
  }
  if (entry.value("time_unit", "us") == "ms") row.counters.at("real_time") *= 1e3;
  return row;
}

}  // namespace

double Row::counter(const std::string& name) const {
  if (const auto found = counters.find(name); found != counters.end()) return found->second;
  throw std::runtime_error(
      fmt::format("{}/{} {}", step, input, has_time() ? "has no " + name : "was " + verdict));
}

Results::Results(const std::string& json) {
  const nlohmann::json report = nlohmann::json::parse(json);
  const std::string device = report.at("context").at("device");
  device_ = device.substr(0, device.find(" ("));
  for (const nlohmann::json& entry : report.at("benchmarks")) rows_.push_back(row_of(entry));
}

const Row* Results::find(const std::string& step, const std::string& input) const {
  const auto row = std::ranges::find_if(
      rows_, [&](const Row& other) { return other.step == step && other.input == input; });
  return row == rows_.end() ? nullptr : &*row;
}

const Row& Results::at(const std::string& name) const {
  const std::size_t slash = name.find('/');
  if (const Row* row = find(name.substr(0, slash), name.substr(slash + 1))) return *row;
  throw std::runtime_error("there is no row " + name);
}

Words Results::steps_labelled(const std::string& label) const {
  Words steps;
  for (const Row& row : rows_) {
    if (row.label == label) add_once(steps, row.step);
  }
  return steps;
}

Words Results::cases(const std::string& patterns, const Words& steps) const {
  Words known;
  for (const Row& row : rows_) {
    const auto has_row = [&](const std::string& step) { return find(step, row.input) != nullptr; };
    if (std::ranges::any_of(steps, has_row)) add_once(known, row.input);
  }
  const auto matching = [&](const std::string& pattern) {
    const std::regex regex(regex_for(pattern));
    Words matches = known;
    std::erase_if(matches, [&](const auto& input) { return !std::regex_match(input, regex); });
    if (!matches.empty()) return matches;
    throw std::runtime_error(fmt::format("{} has no case {}; it has: {}", fmt::join(steps, " or "),
                                         pattern, fmt::join(known, " ")));
  };

  Words chosen;
  for (const std::string& pattern : split_patterns(patterns)) {
    for (const std::string& choice : choices_of(pattern)) matching(choice);  // No misspelt choice.
    for (const std::string& input : matching(pattern)) add_once(chosen, input);
  }
  for (const std::string& step : steps) {
    if (std::ranges::none_of(chosen, [&](const auto& input) { return find(step, input); })) {
      throw std::runtime_error(fmt::format("there is no row {}/{}", step, patterns));
    }
  }
  return chosen;
}

std::string regex_for(const std::string& patterns) {
  Words choices;
  for (const std::string& pattern : split_patterns(patterns)) {
    for (const std::string& choice : choices_of(pattern)) {
      const std::string plain = std::regex_replace(choice, std::regex(R"([.^$+?()[{|\\])"), "\\$&");
      choices.push_back(std::regex_replace(plain, std::regex(R"(\*)"), ".*"));
    }
  }
  return fmt::format("({})", fmt::join(choices, "|"));
}

Words short_names(const Words& cases) {
  std::vector<Words> parts;
  for (const std::string& input : cases) parts.push_back(support::split(input, '/'));
  Words names;
  for (const Words& own : parts) {
    Words shown;
    for (std::size_t i = 0; i < own.size(); ++i) {
      const auto differs = [&](const Words& other) {
        return i >= other.size() || other[i] != own[i];
      };
      if (parts.size() == 1 || std::ranges::any_of(parts, differs)) {
        shown.push_back(short_size(own[i]));
      }
    }
    const bool sizes = std::ranges::all_of(own, is_size);
    names.push_back(fmt::to_string(fmt::join(shown, sizes ? " × " : ", ")));
  }
  return names;
}

}  // namespace docs
