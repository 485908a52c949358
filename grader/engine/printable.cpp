#include "grader/engine/printable.hpp"

#include <bit>

namespace marking {
namespace {

bool is_harmless(char32_t code) {
  if (code < 0x20) return code == '\n' || code == '\t';
  const auto within = [&](char32_t low, char32_t high) { return code >= low && code <= high; };
  const bool reorders_text = within(0x202a, 0x202e) || within(0x2066, 0x2069);
  const bool no_character = within(0xd800, 0xdfff) || within(0xfffe, 0xffff) || code > 0x10ffff;
  return !within(0x7f, 0x9f) && !reorders_text && !no_character;
}

/// The length of the character that `bytes` starts with, or 0 if it is not one to show.
std::size_t character_length(std::string_view bytes) {
  const auto lead = static_cast<unsigned char>(bytes[0]);
  const std::size_t length = std::countl_one(lead);
  if (length == 0) return is_harmless(lead) ? 1 : 0;
  if (length == 1 || length > 4 || length > bytes.size()) return 0;
  char32_t code = lead & (0x7fU >> length);
  for (const unsigned char next : bytes.substr(1, length - 1)) {
    if (next >> 6 != 2) return 0;
    code = code << 6 | (next & 0x3fU);
  }
  constexpr char32_t first_of_length[] = {0, 0, 0x80, 0x800, 0x10000};
  return code >= first_of_length[length] && is_harmless(code) ? length : 0;
}

}  // namespace

std::string printable(std::string_view bytes, std::size_t max_bytes) {
  std::string text;
  while (!bytes.empty() && text.size() < max_bytes) {
    const std::size_t length = character_length(bytes);
    if (length > 0) {
      text += bytes.substr(0, length);
    } else if (!bytes.starts_with("\r\n")) {
      text += '?';
    }
    bytes.remove_prefix(length > 0 ? length : 1);
  }
  return bytes.empty() ? text : text + "\n(the rest is left out)\n";
}

}  // namespace marking
