#include "sim/command/dependencies.hpp"

#include <string>

#include "support/text.hpp"
#include "support/text_file.hpp"

namespace sim::command {

namespace fs = std::filesystem;
using support::Words;

Words read_dependencies(const fs::path& rule) {
  Words files;
  // Both write one file to a line. The first line has the target, and at most a temporary file.
  for (std::string line : support::split(support::read_file(rule), '\n')) {
    if (!line.starts_with(' ')) continue;
    if (line.ends_with(" \\")) line.resize(line.size() - 2);
    line.erase(0, line.find_first_not_of(' '));
    std::erase(line, '\\');  // Before a space.
    if (line.starts_with(rule.parent_path().string() + '/')) continue;
    if (line.find("/tmpxft_") == std::string::npos) files.push_back(line);
  }
  return files;
}

Words rivals_of(const Words& files, const Words& folders) {
  Words rivals;
  for (const std::string& file : files) {
    for (const std::string& home : folders) {
      const fs::path name = fs::absolute(file).lexically_normal().lexically_relative(
          fs::absolute(home).lexically_normal());
      if (name.empty() || *name.begin() == "..") continue;
      for (const fs::path folder : folders) rivals.push_back(folder / name);
    }
  }
  return rivals;
}

}  // namespace sim::command
