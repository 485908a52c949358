#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "sim/ptx/module.hpp"

namespace sim::ptx {

/// Cuts PTX into tokens: names, `.directives`, numbers, `"strings"` and single signs.
class Lexer {
 public:
  Lexer(std::string_view text, std::uint64_t max_bytes) : text_(text), max_bytes_(max_bytes) {
    advance();
  }

  /// About how much memory the text and a syntax tree of its tokens so far take.
  std::uint64_t footprint() const { return footprint_; }
  void add_to_footprint(std::uint64_t bytes) { footprint_ += bytes; }

  /// The next token. It is empty at the end of the text.
  std::string_view peek() const { return token_; }
  bool at_directive() const { return token_.starts_with('.'); }
  bool at_number() const;
  bool at_name() const;

  /// These consume a token, and fail if it is not of the kind that they name.
  std::string_view take();
  std::string_view take_name();
  std::uint64_t take_integer();
  Term take_number();
  void expect(std::string_view token);

  /// Consumes the next token if it is this one.
  bool accept(std::string_view token);
  /// Consumes `+4`, `+-4` or `-4` if it comes next.
  std::uint64_t accept_offset();
  void skip_past(std::string_view token);

  [[noreturn]] void fail(const std::string& why) const;

 private:
  void advance();
  void skip_blanks();
  std::size_t token_length() const;
  char at(std::size_t position) const { return position < text_.size() ? text_[position] : '\0'; }

  std::string_view text_;
  std::string_view token_;
  std::size_t position_ = 0;
  std::uint64_t max_bytes_;
  std::uint64_t footprint_ = text_.size();
};

}  // namespace sim::ptx
