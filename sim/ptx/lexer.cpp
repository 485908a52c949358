#include "sim/ptx/lexer.hpp"

#include <algorithm>
#include <bit>
#include <charconv>

#include "sim/device.hpp"

namespace sim::ptx {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
bool starts_name(char c) { return is_letter(c) || c == '_' || c == '$' || c == '%'; }
bool continues_name(char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '$'; }

template <class T, class... Base>
bool parse_whole(std::string_view text, T& value, Base... base) {
  const char* const last = std::to_address(text.end());
  const auto [end, error] = std::from_chars(std::to_address(text.begin()), last, value, base...);
  return error == std::errc{} && end == last;
}

std::optional<Term> parse_number(std::string_view text) {
  Term term;
  term.kind = Term::integer;
  if (text.ends_with('U')) text.remove_suffix(1);
  const bool has_prefix = text.size() > 2 && text[0] == '0';
  const int prefix = has_prefix ? text[1] | 0x20 : 0;  // In lower case.
  bool valid = false;
  if (prefix == 'x' || prefix == 'f' || prefix == 'd' || prefix == 'b') {
    if (prefix == 'f') term.kind = Term::single;
    if (prefix == 'd') term.kind = Term::real;
    valid = parse_whole(text.substr(2), term.value, prefix == 'b' ? 2 : 16);
  } else if (text.find_first_of(".eE") != std::string_view::npos) {
    double real = 0;
    valid = parse_whole(text, real);
    term.kind = Term::real;
    term.value = std::bit_cast<std::uint64_t>(real);
  } else {
    valid = parse_whole(text, term.value, text.starts_with('0') ? 8 : 10);
  }
  if (!valid) return std::nullopt;
  return term;
}

}  // namespace

bool Lexer::at_number() const {
  return token_ == "-" || (!token_.empty() && is_digit(token_.front()));
}

bool Lexer::at_name() const { return !token_.empty() && starts_name(token_.front()); }

std::string_view Lexer::take() {
  if (token_.empty()) fail("the text ends too soon");
  const std::string_view token = token_;
  advance();
  return token;
}

std::string_view Lexer::take_name() {
  if (!at_name()) fail("expected a name");
  return take();
}

std::uint64_t Lexer::take_integer() {
  const Term number = take_number();
  if (number.kind != Term::integer) fail("expected an integer");
  return number.value;
}

Term Lexer::take_number() {
  const bool negative = accept("-");
  std::optional<Term> number = parse_number(token_);
  if (!number) fail("expected a number");
  advance();
  if (negative && number->kind == Term::integer) number->value = 0 - number->value;
  if (negative && number->kind == Term::single) number->value ^= std::uint64_t{1} << 31;
  if (negative && number->kind == Term::real) number->value ^= std::uint64_t{1} << 63;
  return *number;
}

void Lexer::expect(std::string_view token) {
  if (!accept(token)) fail("expected '" + std::string(token) + "'");
}

bool Lexer::accept(std::string_view token) {
  if (token_ != token) return false;
  advance();
  return true;
}

std::uint64_t Lexer::accept_offset() { return accept("+") || token_ == "-" ? take_integer() : 0; }

void Lexer::skip_past(std::string_view token) {
  while (take() != token) {
  }
}

void Lexer::fail(const std::string& why) const {
  const std::string_view before = text_.substr(0, position_);
  const auto line = std::count(before.begin(), before.end(), '\n') + 1;
  throw Error(ErrorCode::invalid_ptx, "line " + std::to_string(line) + " of the PTX, at '" +
                                          std::string(token_.substr(0, 40)) + "': " + why);
}

void Lexer::advance() {
  skip_blanks();
  token_ = text_.substr(position_, token_length());
  position_ += token_.size();
  constexpr std::uint64_t bytes_per_token = 48;
  footprint_ += bytes_per_token;
  if (footprint_ > max_bytes_) fail("the PTX is too long for the simulator's memory");
}

void Lexer::skip_blanks() {
  while (position_ < text_.size()) {
    const std::string_view rest = text_.substr(position_);
    if (static_cast<unsigned char>(rest.front()) <= ' ') {
      ++position_;
    } else if (rest.starts_with("//")) {
      position_ += std::min(rest.find('\n'), rest.size());
    } else if (rest.starts_with("/*")) {
      const std::size_t end = rest.find("*/", 2);
      if (end == std::string_view::npos) fail("a comment does not end");
      position_ += end + 2;
    } else {
      return;
    }
  }
}

std::size_t Lexer::token_length() const {
  const char first = at(position_);
  std::size_t end = position_ + 1;
  if (first == '"') {
    while (end < text_.size() && text_[end] != '"') end += text_[end] == '\\' ? 2 : 1;
    if (end >= text_.size()) fail("a string does not end");
    return end + 1 - position_;
  }
  if (first != '.' && !starts_name(first) && !is_digit(first)) return 1;

  // An instruction keeps its modifiers, as in `ld.shared::cta.u32`, but `.reg.b32` is two tokens.
  const bool is_decimal = is_digit(first) && !is_letter(at(end));
  for (;; ++end) {
    const char c = at(end);
    const bool is_exponent_sign =
        is_decimal && (c == '+' || c == '-') && (at(end - 1) | 0x20) == 'e';
    if (c == ':' && at(end + 1) == ':') {
      ++end;
    } else if (!continues_name(c) && !is_exponent_sign && (c != '.' || first == '.')) {
      return end - position_;
    }
  }
}

}  // namespace sim::ptx
