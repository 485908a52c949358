#include "problems/ragged/shapes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <functional>
#include <stdexcept>
#include <string_view>

#include "harness/inputs.hpp"
#include "problems/random.hpp"

namespace ragged {
namespace {

using problems::Random;

/// How long each row of a shape is: as a function, and as the code for a learner's copy of a step.
struct Lengths {
  std::function<int(int row)> of_row;
  std::string code;
};

/// A length in a shape's name, such as "40" or "8k"; negative if it is none.
int parse_length(std::string_view text) {
  const std::int64_t unit = text.ends_with('k') ? 1024 : 1;
  if (unit > 1) text.remove_suffix(1);
  int number = -1;
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), number);
  if (parsed.ptr != text.data() + text.size() || number < 0) return -1;
  return number * unit <= harness::largest_size ? static_cast<int>(number * unit) : -1;
}

Lengths pareto(int value_count, Random random) {
  const double cap = std::max(2, value_count / 64);
  const auto of_row = [=](int row) {
    const double chance = (random.bits(row) + 1.0) * 0x1p-32;
    return static_cast<int>(std::min(cap, 2 * std::pow(chance, -1 / 1.1)));
  };
  return {of_row, "fmin(2 + size / 64, 2 * pow((rand() + 1.0) / RAND_MAX, -1 / 1.1))"};
}

Lengths all_alike(int length, std::string code) {
  return {[=](int) { return std::max(length, 1); }, std::move(code)};
}

Lengths lengths_of(std::string_view shape, int value_count, Random random) {
  if (shape == "power-law") return pareto(value_count, random);
  if (shape == "square") return all_alike(static_cast<int>(std::sqrt(value_count)), "sqrt(size)");
  if (shape == "one-giant") {
    const int giant = value_count / 66;  // About the middle row: the others average 16.5 values.
    return {[=](int row) { return row == giant ? value_count / 2 : random.between(1, 32, row); },
            "rows == size / 66 ? size / 2 : 1 + rand() % 32"};
  }

  const std::string_view first = shape.substr(0, shape.find('-'));
  const std::string_view rest = shape.substr(std::min(first.size() + 1, shape.size()));
  const int low = parse_length(first);
  const int high = parse_length(rest.starts_with("and-") ? rest.substr(4) : rest);
  if (first == "equal" && parse_length(rest) > 0) return all_alike(high, std::to_string(high));
  if (rest == "rows" && low > 0) {
    return all_alike((value_count - 1) / low + 1, fmt::format("(size - 1) / {} + 1", low));
  }
  if (rest.starts_with("and-") && low >= 0 && high > 0) {
    // One row in every 32, at a random place among them: every warp gets exactly one.
    return {[=](int row) { return row % 32 == random.between(0, 31, row / 32) ? high : low; },
            fmt::format("rows % 32 == 0 ? {} : {}", high, low)};
  }
  if (low >= 0 && high > 0 && low <= high) {
    return {[=](int row) { return random.between(low, high, row); },
            fmt::format("{} + rand() % {}", low, high - low + 1)};
  }
  throw std::invalid_argument(
      fmt::format("'{}' is not a shape. Try {}, square, or your own numbers in one of those forms",
                  shape, fmt::join(standard_shapes(), ", ")));
}

}  // namespace

const std::vector<std::string>& standard_shapes() {
  static const std::vector<std::string> names = {"equal-100", "31-33",     "40-120",
                                                 "3-and-100", "0-4",       "power-law",
                                                 "1k-8k",     "one-giant", "16-rows"};
  return names;
}

std::string length_code(const std::string& shape) { return lengths_of(shape, 0, Random(0)).code; }

HostRows generate(const std::string& shape, int value_count, std::uint32_t seed) {
  const auto length_of = lengths_of(shape, value_count, Random(seed).fork(1)).of_row;
  HostRows rows{.values = Random(seed).values(value_count)};
  for (int row = 0, end = 0; end < value_count; ++row) {
    if (row == harness::largest_size) {
      throw std::length_error(
          fmt::format("{} needs more than {} rows here", shape, harness::largest_size));
    }
    end += std::min(length_of(row), value_count - end);
    rows.offsets.push_back(end);
  }
  return rows;
}

HostRows with_lengths(const std::vector<int>& lengths, std::uint32_t seed) {
  HostRows rows;
  for (const int length : lengths) rows.offsets.push_back(rows.offsets.back() + length);
  rows.values = Random(seed).values(rows.offsets.back());
  return rows;
}

HostRows with_values(const std::vector<std::vector<float>>& rows) {
  HostRows flat;
  for (const std::vector<float>& row : rows) {
    flat.values.insert(flat.values.end(), row.begin(), row.end());
    flat.offsets.push_back(static_cast<int>(flat.values.size()));
  }
  return flat;
}

}  // namespace ragged
