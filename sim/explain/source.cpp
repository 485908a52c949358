#include "sim/explain/source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "support/text.hpp"

namespace sim {
namespace {

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) == 0x80; }

/// Without the control characters that a terminal would obey, or an SVG refuse.
std::string printable(std::string_view line) {
  std::string text;
  for (const char byte : line) {
    if (byte == '\t') text += "  ";
    if (static_cast<unsigned char>(byte) >= ' ' && byte != '\x7f') text += byte;
  }
  return text.erase(text.find_last_not_of(' ') + 1);
}

}  // namespace

std::vector<std::string> source_lines(const std::string& file) {
  constexpr std::uintmax_t largest_source = 16 << 20;
  std::error_code error;  // With it, anything but a regular file has the largest size there is.
  if (std::filesystem::file_size(file, error) > largest_source) return {};
  std::vector<std::string> lines;
  std::ifstream stream(file);
  for (std::string line; std::getline(stream, line);) lines.push_back(printable(line));
  return lines;
}

std::string source_text(const SourceLine& source) {
  const std::vector<std::string> lines = source_lines(source.file);
  if (source.line == 0 || source.line > lines.size()) return {};
  const std::string& line = lines[source.line - 1];
  return line.substr(std::min(line.find_first_not_of(' '), line.size()));
}

std::string display_path(const std::string& file) {
  std::error_code error;
  const std::string here = std::filesystem::current_path(error).string() + '/';
  return printable(!error && file.starts_with(here) ? file.substr(here.size()) : file);
}

std::string place(const SourceLine& source) {
  if (source.line == 0) return "(no line)";
  return fmt::format("{}:{}", display_path(source.file), source.line);
}

std::string clip(std::string_view text, std::size_t columns) {
  if (text.size() <= columns) return std::string(text);
  std::size_t kept = std::max<std::size_t>(columns, 3) - 3;
  while (kept > 0 && continues_character(text[kept])) --kept;
  return std::string(text.substr(0, kept)) + "...";
}

std::string paragraph(std::string_view text) {
  std::string line(text);
  std::ranges::replace(line, '\n', ' ');
  return "  " + support::wrap(printable(line), 2);
}

}  // namespace sim
