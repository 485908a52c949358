#include "docs/site.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "docs/site_page.hpp"
#include "support/text_file.hpp"

namespace docs {
namespace {

const Path contents_page = "docs/README.md";
const Path theme = "tools/docs/site";

struct Entry {
  Path file;
  std::string label;
};

struct Part {
  std::string title;
  std::vector<Entry> entries{};
};

std::string with_mark_replaced(std::string text, const std::string& mark, const std::string& by) {
  return text.replace(text.find(mark), mark.size(), by);
}

std::string link_to(const Entry& entry) {
  return fmt::format("<a href=\"{}\">{}</a>", site_url(entry.file), entry.label);
}

class Site {
 public:
  Site(const Checkout& checkout, Path folder) : checkout_(checkout), folder_(std::move(folder)) {
    pages_ = checkout.pages();
    std::erase_if(pages_, is_left_out);
    read_contents();
  }

  void stage() {
    for (const char* old : {"pages", "html"}) std::filesystem::remove_all(folder_ / old);
    for (const Path& page : pages_) stage_page(page);
    for (const Path& file : linked_) stage_linked(file);
    write("pages/reference.dox", checkout_.read(theme / "reference.dox") + examples());
    write("header.html",
          with_mark_replaced(checkout_.read(theme / "header.html"), "$menu", menu()));
    write("html/passages.js", "const passages = " + passages_.dump() + ";\n");
  }

 private:
  void write(const Path& file, const std::string& text) const {
    std::filesystem::create_directories((folder_ / file).parent_path());
    support::write_file(folder_ / file, text);
  }

  std::string title_of(const Path& page) const {
    const std::vector<Heading> headings = headings_in(checkout_.read(page));
    if (headings.empty()) throw std::runtime_error(page.string() + " has no title");
    return headings[0].title;
  }

  /// Each heading of the contents page starts a part, and each link is an entry.
  void read_contents() {
    const std::string text = checkout_.read(contents_page);
    std::set<Path> listed = {"README.md", contents_page};
    for (const Span span : lines_of(text)) {
      const std::string line = span.of(text);
      if (line.starts_with("## ")) parts_.push_back({line.substr(3)});
      if (parts_.empty() || !line.starts_with("- [")) continue;
      const Path file = linked_file(contents_page, links_in(line).at(0).of(line));
      parts_.back().entries.push_back({file, Span{3, line.find(']')}.of(line)});
      listed.insert(file);
    }
    Part others{"Other pages"};
    for (const Path& page : pages_) {
      if (!listed.contains(page)) others.entries.push_back({page, title_of(page)});
    }
    if (!others.entries.empty()) parts_.push_back(others);
  }

  std::string menu() const {
    std::string html;
    for (const Part& part : parts_) {
      html += "<h2>" + part.title + "</h2>\n";
      for (const Entry& entry : part.entries) html += link_to(entry) + "\n";
      if (std::ranges::count(part.entries, Path("docs/library/README.md"), &Entry::file) > 0) {
        html += "<a href=\"namespacewarploops.html\">Reference</a>\n";
      }
    }
    return html;
  }

  /// The pages of the first part are read in order.
  std::string previous_and_next(const Path& page) const {
    const std::vector<Entry>& course = parts_.at(0).entries;
    const auto here = std::ranges::find(course, page, &Entry::file);
    if (here == course.end()) return {};
    std::string html = "<span>";
    if (here != course.begin()) html += "Previous " + link_to(here[-1]);
    html += "</span><span>";
    if (here + 1 != course.end()) html += "Next " + link_to(here[1]);
    return "\n\\htmlonly[block]\n<nav class=\"turn\">" + html + "</span></nav>\n\\endhtmlonly\n";
  }

  void stage_page(const Path& page) {
    const std::string text = checkout_.read(page);
    write(Path("pages") / (site_name(page) + ".md"),
          for_doxygen(page, text, linked_) + previous_and_next(page));
    const std::vector<Passage> passages = passages_of(page, text);
    for (const Passage& passage : passages) {
      passages_.push_back({{"url", passage.url},
                           {"page", passages[0].heading},
                           {"heading", passage.heading},
                           {"text", passage.text}});
    }
  }

  /// A source file or a folder that a page links to becomes a page too.
  void stage_linked(const Path& file) const {
    if (std::ranges::count(pages_, file) > 0) return;
    const std::string name = site_name(file);
    const auto write_page = [&](const std::string& title, const std::string& body) {
      write(Path("pages") / (name + ".md"), fmt::format("# {} {{#{}}}\n\n{}", title, name, body));
    };
    if (is_left_out(file)) {
      write_page("Solutions", "The site leaves them out. Instructors find them in `solutions/`.\n");
    } else if (!std::filesystem::exists(checkout_.absolute(file))) {  // --check fails on these.
      fmt::print(stderr, "note: a page links to {}, which is not there\n", file.string());
      write_page(file, "This checkout does not have it.\n");
    } else if (file.extension() == ".html") {
      write("html" / Path(site_url(file)),
            with_mark_replaced(checkout_.read(file), "<main>",
                               "<main><p><a href=\"index.html\">← warploops</a></p>"));
    } else if (is_copied(file)) {
      write("html" / Path(site_url(file)), checkout_.read(file));
    } else if (!std::filesystem::is_directory(checkout_.absolute(file))) {
      const std::string kind = file.extension();
      const bool is_cpp = kind.starts_with(".cu") || kind.ends_with("pp");
      write_page(file, fmt::format("~~~~~~{}\n{}\n~~~~~~\n", is_cpp ? "cpp" : "text",
                                   checkout_.read(file)));
    } else if (!std::filesystem::exists(checkout_.absolute(file / "README.md"))) {
      std::string list;
      for (const std::string& entry : names_in(file)) list += "- `" + entry + "`\n";
      write_page(file, "This folder of the checkout holds:\n\n" + list);
    }
  }

  std::set<std::string> names_in(const Path& folder) const {
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(checkout_.absolute(folder))) {
      names.insert(entry.path().filename());
    }
    return names;
  }

  /// Doxygen links each call to the examples that use it.
  std::string examples() const {
    std::string commands;
    for (const std::string& name : names_in("examples")) {
      if (!name.ends_with(".cu")) continue;
      commands += fmt::format(
          "\n/// \\example {0}\n/// `examples/{0}`, which the tests build and run.\n", name);
    }
    return commands;
  }

  const Checkout& checkout_;
  Path folder_;
  std::vector<Path> pages_;
  std::vector<Part> parts_;
  std::set<Path> linked_;
  nlohmann::json passages_;
};

}  // namespace

void stage_site(const Checkout& checkout, const Path& folder) { Site(checkout, folder).stage(); }

}  // namespace docs
