#include "docs/excerpt.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <optional>
#include <regex>
#include <stdexcept>

#include "docs/markdown.hpp"
#include "support/text.hpp"

namespace docs {
namespace {

constexpr std::size_t nowhere = std::string::npos;

std::string dedented(const Words& lines) {
  std::size_t indent = nowhere;
  for (const std::string& line : lines) indent = std::min(indent, line.find_first_not_of(' '));
  std::string text;
  for (const std::string& line : lines) text += line.substr(std::min(indent, line.size())) + '\n';
  return text;
}

/// The source with comments, strings and preprocessor lines turned into spaces.
std::string bare_code(const std::string& source) {
  static const std::regex other(R"re(//.*|/\*[\s\S]*?\*/|"(\\.|[^"\\\n])*"|'\\?.'|#.*)re");
  std::string code = source;
  for (std::sregex_iterator match(source.begin(), source.end(), other), end; match != end;
       ++match) {
    std::fill_n(code.begin() + match->position(), match->length(), ' ');
  }
  return code;
}

/// The first of `wanted`, from `position` on, that is outside all brackets opened since.
std::size_t find_outside_brackets(const std::string& code, std::size_t position,
                                  std::string_view wanted) {
  for (int depth = 0; position < code.size(); ++position) {
    const char c = code[position];
    if (depth == 0 && wanted.find(c) != nowhere) return position;
    depth += (c == '(' || c == '{') - (c == ')' || c == '}');
    if (depth < 0) break;
  }
  return nowhere;
}

bool is_name_letter(unsigned char c) { return std::isalnum(c) || c == '_'; }

/// What the name at `name` defines, from its first word to its last brace or semicolon.
std::optional<Span> defined_at(const std::string& code, Span name) {
  static const std::regex type(R"((struct|class|union|enum)\s+(alignas\(\w+\)\s+)?$)");
  static const std::regex constant(R"((constexpr\s[^=(]*|using\s+)$)");
  static const std::regex label(R"(^\s*((public|private|protected):)?\s*)");
  if (name.begin == 0 || is_name_letter(code[name.begin - 1]) || is_name_letter(code[name.end])) {
    return {};
  }
  const std::size_t statement = code.find_last_of(";{}", name.begin) + 1;
  const std::string before = Span{statement, name.begin}.of(code);
  std::smatch lead_in;
  std::regex_search(before, lead_in, label);
  const std::size_t begin = statement + lead_in.length();

  if (code.compare(name.end, 2, " =") == 0 && std::regex_search(before, constant)) {
    return Span{begin, find_outside_brackets(code, name.end, ";")};
  }
  if (code[name.end] != '(' && !std::regex_search(before, type)) return {};
  const std::size_t open = find_outside_brackets(code, name.end, "{;");
  if (open == nowhere || code[open] == ';') return {};
  return Span{begin, find_outside_brackets(code, open + 1, "}")};
}

bool contains(const std::string& text, const std::string& part) {
  return text.find(part) != nowhere;
}

}  // namespace

std::string definition(const std::string& source, const std::string& name) {
  if (const std::size_t colons = name.find("::"); colons != nowhere) {
    return definition(definition(source, name.substr(0, colons)), name.substr(colons + 2));
  }
  const std::string code = bare_code(source);
  Words found;
  for (std::size_t at = code.find(name); at != nowhere; at = code.find(name, at + 1)) {
    const std::optional<Span> span = defined_at(code, {at, at + name.size()});
    if (!span || span->end == nowhere) continue;
    const Span lines{source.rfind('\n', span->begin) + 1, source.find('\n', span->end)};
    found.push_back(dedented(support::split(lines.of(source), '\n')));
    at = span->end;
  }
  if (found.empty()) throw std::runtime_error(fmt::format("nothing defines \"{}\"", name));
  return fmt::to_string(fmt::join(found, "\n"));
}

std::string lines_between(const std::string& source, const std::string& first,
                          const std::string& last, int skip) {
  const Words lines = support::split(source, '\n');
  const auto begin = std::ranges::find_if(
      lines, [&](const std::string& line) { return contains(line, first) && skip-- == 0; });
  if (begin == lines.end()) throw std::runtime_error(fmt::format("no line has \"{}\"", first));
  const auto end =
      std::find_if(begin, lines.end(), [&](const auto& line) { return contains(line, last); });
  if (end == lines.end()) throw std::runtime_error(fmt::format("no later line has \"{}\"", last));
  return dedented({begin, end + 1});
}

std::string machine_code(const std::string& listing, const std::string& kernel) {
  const std::string title = "Function : ";
  std::map<std::string, std::string> matches;
  std::string* code = nullptr;
  for (const std::string& line : support::split(listing, '\n')) {
    if (const std::size_t at = line.find(title); at != nowhere) {
      const std::string name = line.substr(at + title.size());
      code = contains(name, kernel) && !matches.contains(name) ? &matches[name] : nullptr;
    } else if (code && contains(line, ";")) {  // An address, the instruction, its encoding.
      const std::string instruction = Span{line.find("*/") + 2, line.find(';')}.of(line);
      *code += instruction.substr(0, instruction.find_last_not_of(' ') + 1) + '\n';
    }
  }
  if (matches.size() == 1) return matches.begin()->second;
  std::string message = fmt::format("{} kernels match \"{}\"", matches.size(), kernel);
  for (const auto& [name, instructions] : matches) message += "\n  " + name;
  throw std::runtime_error(message);
}

}  // namespace docs
