#pragma once

#include <cstddef>
#include <string>
#include <vector>

/// Text for people to read. Numbers get three digits and a unit.
namespace support {

/// How wide the terminal is taken to be.
constexpr std::size_t text_columns = 100;

/// "412 µs"
std::string duration(double seconds);

/// "2.35×"
std::string times(double ratio);

/// "93%"
std::string percent(double share);

/// "987", "1.25M": at most five columns.
std::string amount(double count);

/// "no room" as "No room."
std::string sentence(std::string text);

std::vector<std::string> split(const std::string& text, char separator);

/// Continues a line that has `indent` columns already, and ends it. It is broken between words to
/// fit the terminal, and each further line is indented as far.
std::string wrap(const std::string& text, std::size_t indent);

}  // namespace support
