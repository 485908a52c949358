#include "support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>

namespace support {
namespace {

std::string three_digits(double number) {
  if (number >= 99.95) return fmt::to_string(fmt::group_digits(std::llround(number)));
  return fmt::format("{:.{}f}", number, number >= 9.995 ? 1 : 2);
}

}  // namespace

std::string duration(double seconds) {
  if (seconds >= 0.9995) return three_digits(seconds) + " s";
  if (seconds >= 0.9995e-3) return three_digits(seconds * 1e3) + " ms";
  return three_digits(seconds * 1e6) + " µs";
}

std::string times(double ratio) {
  return (ratio < 0.01 ? fmt::format("{:.1g}", ratio) : three_digits(ratio)) + "×";
}

std::string percent(double share) {
  return share < 0.005 ? "<1%" : fmt::format("{:.0f}%", share * 100);
}

std::string amount(double count) {
  if (count < 999.5) return fmt::format("{:.0f}", count);
  const char* prefix = "kMGTPE";
  count /= 1000;
  for (; count >= 999.5 && prefix[1] != '\0'; ++prefix) count /= 1000;
  return three_digits(count) + *prefix;
}

std::string sentence(std::string text) {
  if (text.empty()) return text;
  text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  return text.ends_with('.') ? text : text + '.';
}

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

std::string wrap(const std::string& text, std::size_t indent) {
  std::string wrapped;
  std::size_t column = indent;
  for (const std::string& word : split(text, ' ')) {
    const auto starts_letter = [](char byte) { return (byte & 0xc0) != 0x80; };  // In UTF-8.
    const std::size_t width = std::ranges::count_if(word, starts_letter);
    if (column > indent) {
      const bool fits = column + 1 + width <= text_columns;
      wrapped += fits ? " " : "\n" + std::string(indent, ' ');
      column = fits ? column + 1 : indent;
    }
    wrapped += word;
    column += width;
  }
  return wrapped + '\n';
}

}  // namespace support
