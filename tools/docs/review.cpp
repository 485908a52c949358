#include "docs/review.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>
#include <stdexcept>

#include "docs/generate.hpp"
#include "support/text_file.hpp"

namespace docs {
namespace {

std::string place(const Path& page, const std::string& text, std::size_t position) {
  return fmt::format("{}:{}", page.string(), line_number(text, position));
}

/// Markdown takes a line that starts with a comment for HTML, and ends the paragraph there. So the
/// last word of the line before is brought down.
void keep_in_paragraph(std::string& text) {
  static const std::regex marker(R"( *([-*>]|\d+\.) +)");
  const std::size_t line = text.rfind('\n') + 1;
  const std::string indent = text.substr(line);
  const bool starts_line = indent.find_first_not_of(' ') == std::string::npos;
  if (std::regex_match(indent, marker) || (starts_line && (line < 2 || text[line - 2] == '\n'))) {
    throw std::runtime_error("a paragraph or an item cannot start with a generated value");
  }
  if (!starts_line) return;
  text.erase(line - 1);
  const std::size_t space = text.find_last_of(" \n");
  const bool plain_word = space != std::string::npos && text[space] == ' ' &&
                          text.find_first_of("<>`", space) == std::string::npos;
  if (plain_word) text.replace(space, 1, "\n" + indent);
  text += ' ';
}

class Reviewer {
 public:
  Reviewer(Checkout& checkout, bool same_toolkit)
      : checkout_(checkout), same_toolkit_(same_toolkit) {}

  Review run() {
    for (const Path& page : checkout_.pages()) refresh(page);
    for (const Path& page : checkout_.pages()) follow_links(page);
    find_unused_figures();
    return review_;
  }

 private:
  bool exists(const Path& file) const {
    return review_.rewrites.contains(file) || std::filesystem::exists(checkout_.absolute(file));
  }

  /// A file as it will be once the review is applied.
  std::string read(const Path& file) const {
    return review_.rewrites.contains(file) ? review_.rewrites.at(file) : checkout_.read(file);
  }

  void refresh(const Path& page) {
    const std::string text = checkout_.read(page);
    std::string fresh;
    std::size_t copied = 0;
    for (const Directive& directive : directives_in(text)) {
      const std::string where = place(page, text, directive.whole.begin);
      try {
        if (!directive.fault.empty()) throw std::runtime_error(directive.fault);
        const std::string content = content_of(page, directive, directive.content.of(text));
        fresh += Span{copied, directive.whole.begin}.of(text);
        copied = directive.whole.begin;
        const std::string before = fresh;
        if (directive.is_inline) keep_in_paragraph(fresh);
        if (fresh != before || content != directive.content.of(text)) {
          review_.stale.push_back(where + ": " + directive.words[0]);
        }
        fresh += Span{copied, directive.content.begin}.of(text) + content;
        copied = directive.content.end;
      } catch (const std::exception& error) {
        review_.faults.push_back(where + ": " + error.what());
      }
    }
    fresh += text.substr(copied);
    if (fresh != text) review_.rewrites[page] = fresh;
  }

  std::string content_of(const Path& page, const Directive& directive, const std::string& old) {
    const std::optional<Path> figure = figure_of(directive);
    if (figure) {
      const Words& first = figures_.try_emplace(*figure, directive.words).first->second;
      if (first != directive.words) throw std::runtime_error("another figure has this name");
    }
    if (depends_on_toolkit(directive) && !same_toolkit_) {
      if (old.find_first_not_of(" \n") == std::string::npos) {
        throw std::runtime_error("this block is empty, and needs the toolkit of the others");
      }
      ++review_.left_as_is;
      return old;
    }
    const Generated generated = generate(checkout_, page, directive);
    if (figure && !(exists(*figure) && read(*figure) == generated.svg)) {
      review_.rewrites[*figure] = generated.svg;
      review_.stale.push_back(figure->string());
    }
    return generated.text;
  }

  void follow_links(const Path& page) {
    const std::string text = read(page);
    for (const Span link : links_in(text)) {
      const std::string target = link.of(text);
      if (is_external(target) || leads_somewhere(page, target)) continue;
      review_.faults.push_back(place(page, text, link.begin) + ": broken link " + target);
    }
  }

  bool leads_somewhere(const Path& page, const std::string& target) const {
    const Path file = linked_file(page, target);
    if (file.is_absolute() || *file.begin() == "..") return false;
    if (*file.begin() == "solutions" && !exists("solutions")) return true;  // The student edition.
    if (!exists(file)) return false;
    const std::string anchor = linked_anchor(target);
    if (anchor.empty() || file.extension() != ".md") return true;
    return std::ranges::count(headings_in(read(file)), anchor, &Heading::anchor) > 0;
  }

  void find_unused_figures() {
    if (!exists(generated_folder)) return;
    for (const auto& entry :
         std::filesystem::directory_iterator(checkout_.absolute(generated_folder))) {
      const Path figure = generated_folder / entry.path().filename();
      if (figure.extension() != ".svg" || figures_.contains(figure)) continue;
      review_.unused_figures.push_back(figure);
      review_.stale.push_back(figure.string() + ": no page makes it");
    }
  }

  Checkout& checkout_;
  bool same_toolkit_;
  Review review_;
  std::map<Path, Words> figures_;
};

}  // namespace

Review review(Checkout& checkout, bool same_toolkit) {
  return Reviewer(checkout, same_toolkit).run();
}

void apply(const Checkout& checkout, const Review& review) {
  for (const auto& [file, text] : review.rewrites) {
    std::filesystem::create_directories(checkout.absolute(file).parent_path());
    support::write_file(checkout.absolute(file), text);
  }
  if (!review.faults.empty()) return;  // A faulty directive may be the one that makes a figure.
  for (const Path& figure : review.unused_figures)
    std::filesystem::remove(checkout.absolute(figure));
}

}  // namespace docs
