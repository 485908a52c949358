#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "support/text_file.hpp"

namespace formats {

/// The lines of a text file as people have it: with a byte-order mark or none, with any system's
/// line ends, indented, with blank lines between. Holds one line at a time, not the file.
class LineReader {
 public:
  /// Refuses a compressed, UTF-16 or binary file by name.
  LineReader(const std::filesystem::path& path, std::size_t longest_line);

  /// The next line that is not blank, without the space around it. Valid until the next call.
  std::optional<std::string_view> next();

  /// Throws "file:line: cause" for the line that was read last.
  [[noreturn]] void fail(std::string_view cause) const;

 private:
  std::optional<std::string_view> next_untrimmed();

  support::InputFile file_;
  std::size_t longest_line_;
  std::string buffer_;
  std::size_t line_begin_ = 0;
  std::size_t line_number_ = 0;
  char line_end_ = '\n';
};

constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

constexpr std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

/// A piece of the input as a message shows it: in quotes, escaped, and cut short if it is long.
std::string excerpt(std::string_view text);

}  // namespace formats
