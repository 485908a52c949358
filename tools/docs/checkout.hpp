#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "docs/results.hpp"

namespace docs {

using Path = std::filesystem::path;

/// What the pages are made from: the course's files, and the chapters as built. Paths are relative
/// to its root.
class Checkout {
 public:
  Checkout(Path root, Path programs) : root_(std::move(root)), programs_(std::move(programs)) {}

  Path absolute(const Path& file) const { return root_ / file; }
  std::string read(const Path& file) const;

  /// Every Markdown file, sorted.
  std::vector<Path> pages() const;

  /// The recorded results on this card of the chapter with this number, or of a benchmark.
  const Results& recorded(const std::string& chapter, const std::string& card);

  /// Runs a chapter on the simulator, and returns the file that it writes for `file_flag`.
  const std::string& simulate(const std::string& chapter, Words flags,
                              const std::string& file_flag);

  /// cuobjdump's listing of a chapter, with the kernels' names demangled.
  const std::string& disassemble(const std::string& chapter);

 private:
  /// "01_thread_per_row" for "01".
  std::string name_of(const std::string& chapter) const;

  Path root_;
  Path programs_;
  std::map<Path, Results> results_;
  std::map<Words, std::string> outputs_;  ///< By command.
};

/// The file that a link on `page` leads to, without its anchor.
Path linked_file(const Path& page, const std::string& target);

/// The anchor of a link, or nothing.
std::string linked_anchor(const std::string& target);

}  // namespace docs
