#include "try/program_text.hpp"

#include <algorithm>
#include <regex>
#include <set>
#include <utility>
#include <vector>

#include "support/text.hpp"
#include "support/text_file.hpp"

namespace copies {
namespace {

/// A definition with its comment, or a few that stand together.
struct Paragraph {
  std::string text;
  bool of_step;
};

using Paragraphs = std::vector<Paragraph>;

std::string filled(std::string line, const Blanks& blanks) {
  static const std::regex blank("@([A-Z_]+)@");
  for (std::smatch match; std::regex_search(line, match, blank);) {
    line.replace(match.position(), match.length(), blanks.at(match[1]));
  }
  return line;
}

/// Follows the course's includes as a preprocessor would, and gathers all the others.
class Reader {
 public:
  explicit Reader(const Blanks& blanks) : blanks_(blanks) {}

  void include(const std::string& name) {
    static const std::regex own_header(R"re(#include "(.*)")re");
    static const std::regex wrapping(R"(#pragma once|namespace \w+ \{|\}  // namespace \w+)");
    if (!seen_.insert(name).second) return;
    const bool is_template = name.ends_with(".in");
    const bool of_step = name == blanks_.at("STEP_FILE");
    for (const std::string& raw : support::split(support::read_file(course_file(name)), '\n')) {
      const std::string line = is_template ? filled(raw, blanks_) : raw;
      if (std::smatch match; std::regex_match(line, match, own_header)) {
        include(match[1]);
      } else if (line.starts_with("#include <")) {
        headers.insert(line);
      } else if (line.find(leave_out) == std::string::npos && !std::regex_match(line, wrapping)) {
        add(line, of_step);
      }
    }
    if (!is_template) add("", of_step);
  }

  std::set<std::string> headers;
  Paragraphs paragraphs;

 private:
  void add(const std::string& line, bool of_step) {
    const bool after_gap = std::exchange(in_gap_, line.empty());
    if (line.empty()) return;
    // The step is one paragraph, and so is a function with gaps in it.
    const bool goes_on = of_step ? paragraphs.back().of_step : line.starts_with(' ');
    if (after_gap && !goes_on) {
      paragraphs.push_back({"", of_step});
    } else if (after_gap) {
      paragraphs.back().text += '\n';
    }
    paragraphs.back().text += line + '\n';
  }

  const Blanks& blanks_;
  std::set<std::string> seen_;
  bool in_gap_ = true;
};

/// Without comments and empty lines. Where the host has a faster way of its own, that goes too.
std::string shortened(const std::string& text) {
  static const std::regex comments(R"( *//.*|#ifdef __CUDA_ARCH__|#else +//.*\n.*\n#endif)");
  static const std::regex gaps(R"(^\n+|(\n)\n+)");
  return std::regex_replace(std::regex_replace(text, comments, ""), gaps, "$1");
}

/// From the last to the first, so that what only a dropped helper called goes too.
void drop_unused_helpers(Paragraphs& paragraphs) {
  static const std::regex definition(R"((?:struct (?:alignas\(\d+\) )?|#define )(\w+)|(\w+)\()");
  for (auto helper = paragraphs.end() - 1; helper != paragraphs.begin();) {
    const std::string code = shortened((--helper)->text);
    std::smatch match;
    if (helper->of_step || !std::regex_search(code, match, definition)) continue;
    const std::regex use("\\b" + match.str(1) + match.str(2) + "\\b");
    const auto uses = [&](const Paragraph& other) { return std::regex_search(other.text, use); };
    if (std::none_of(helper + 1, paragraphs.end(), uses)) helper = paragraphs.erase(helper);
  }
}

/// `gap` goes between two paragraphs that are not the step's.
std::string joined(std::string text, Paragraphs paragraphs, const char* gap) {
  drop_unused_helpers(paragraphs);
  bool after_step = false;
  for (const auto& [paragraph, of_step] : paragraphs) {
    if (paragraph.empty()) continue;
    text += (std::exchange(after_step, of_step) || of_step ? "\n" : gap) + paragraph;
  }
  return text;
}

}  // namespace

std::filesystem::path course_file(const std::string& name) {
  const std::filesystem::path course = COURSE_FOLDER;
  const std::filesystem::path in_chapters = course / "chapters" / name;
  return std::filesystem::exists(in_chapters) ? in_chapters : course / "common" / name;
}

std::string program_text(std::string title, const Blanks& blanks) {
  Reader reader(blanks);
  reader.include("try/program.cu.in");
  for (const std::string& header : reader.headers) {
    // nvcc includes these two unasked.
    if (!header.ends_with("<cuda_runtime_api.h>") && !header.ends_with("<cmath>"))
      title += header + '\n';
  }
  Paragraphs& paragraphs = reader.paragraphs;
  paragraphs.insert(std::ranges::find(paragraphs, true, &Paragraph::of_step),
                    {"// ---- The step: chapters/" + blanks.at("STEP_FILE") + " ----\n", false});

  const auto fits = [&] {
    return std::cmp_less_equal(std::ranges::count(joined(title, paragraphs, "\n"), '\n'),
                               most_lines);
  };
  for (Paragraph& next : paragraphs) {
    if (fits()) break;
    if (!next.of_step) next.text = shortened(next.text);
  }
  return joined(title, paragraphs, fits() ? "\n" : "");
}

}  // namespace copies
