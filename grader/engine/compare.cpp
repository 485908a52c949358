#include "grader/engine/compare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace marking {
namespace {

using Words = std::vector<std::uint32_t>;

constexpr std::size_t shown_columns = 72;

bool is_close(std::uint32_t actual_bits, std::uint32_t expected_bits, double tolerance) {
  const double actual = std::bit_cast<float>(actual_bits);
  const double expected = std::bit_cast<float>(expected_bits);
  if (tolerance == 0 || std::isinf(expected)) return actual == expected;
  // Fast functions flush tiny results to zero. A NaN fails the comparison.
  const double allowed = tolerance * std::abs(expected) + std::numeric_limits<float>::min();
  return std::abs(actual - expected) <= allowed;
}

std::string value_text(const Argument& argument, std::uint32_t word) {
  if (word == unwritten) return "unwritten";
  if (argument.is_float) return fmt::format("{}", std::bit_cast<float>(word));
  return fmt::format("{}", std::bit_cast<int>(word));
}

/// As many values from `first` on as fit on a line.
std::string values_text(const Argument& argument, const Words& words, std::size_t first = 0) {
  std::string text = first == 0 ? "" : " ...";
  std::size_t next = first;
  while (next < words.size() && text.size() < shown_columns - 16) {
    text += " " + value_text(argument, words[next++]);
  }
  if (next < words.size()) text += fmt::format(" ... ({} in all)", words.size());
  return words.empty() ? " (empty)" : text;
}

std::string difference(const Argument& output, const Words& actual, double tolerance) {
  const Words& expected = output.words;
  std::size_t first = expected.size();
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (output.is_float ? is_close(actual[i], expected[i], tolerance) : actual[i] == expected[i]) {
      continue;
    }
    first = std::min(first, i);
    ++wrong;
  }
  if (wrong == 0) return {};
  const std::size_t from = first < 3 ? 0 : first - 1;
  return fmt::format("{}[{}] is {}, but should be {} ({} of {} wrong)\n  {:<16}{}\n  {:<16}{}\n",
                     output.name, first, value_text(output, actual[first]),
                     value_text(output, expected[first]), wrong, expected.size(), "expected",
                     values_text(output, expected, from), "actual",
                     values_text(output, actual, from));
}

}  // namespace

Numbers place_arguments(const Case& input,
                        const std::function<std::uint64_t(const Argument&)>& place) {
  Numbers arguments{};
  for (std::size_t i = 0; i < input.arguments.size(); ++i) {
    const Argument& argument = input.arguments[i];
    arguments.at(i) = argument.role == Argument::Role::number ? argument.words[0] : place(argument);
  }
  return arguments;
}

std::string differences(const Case& input, const Numbers& arguments, double tolerance,
                        const Fetch& fetch) {
  std::string text;
  for (std::size_t i = 0; i < input.arguments.size(); ++i) {
    const Argument& output = input.arguments[i];
    if (output.role != Argument::Role::output || output.words.empty()) continue;
    Words actual(output.words.size());
    fetch(actual, arguments[i]);
    text += difference(output, actual, tolerance);
  }
  return text;
}

std::string input_text(const Case& input) {
  std::string text;
  for (const Argument& argument : input.arguments) {
    if (argument.role != Argument::Role::number && argument.role != Argument::Role::input) continue;
    text += fmt::format("  {:<16}{}\n", argument.name, values_text(argument, argument.words));
  }
  return text;
}

}  // namespace marking
