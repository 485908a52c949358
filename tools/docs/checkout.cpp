#include "docs/checkout.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <regex>
#include <stdexcept>

#include "formats/text_file.hpp"

namespace docs {
namespace {

std::string for_shell(const std::string& word) {
  return "'" + std::regex_replace(word, std::regex("'"), R"('\'')") + "'";
}

}  // namespace

std::string Checkout::read(const Path& file) const { return formats::read_file(absolute(file)); }

std::vector<Path> Checkout::pages() const {
  std::vector<Path> pages;
  const auto add = [&](const Path& file) {
    if (file.extension() == ".md") pages.push_back(file.lexically_relative(root_));
  };
  for (const auto& entry : std::filesystem::directory_iterator(root_)) add(entry);
  // Other folders hold builds, and whatever a reader has put there.
  for (const char* folder :
       {"chapters", "common", "docs", "examples", "grader", "sim", "solutions", "tools"}) {
    if (!std::filesystem::exists(absolute(folder))) continue;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(absolute(folder))) {
      add(entry);
    }
  }
  std::ranges::sort(pages);
  return pages;
}

std::string Checkout::name_of(const std::string& chapter) const {
  for (const auto& entry : std::filesystem::directory_iterator(absolute("chapters"))) {
    std::string name = entry.path().filename();
    if (name.starts_with(chapter + "_")) return name;
  }
  throw std::runtime_error("there is no chapter " + chapter);
}

const Results& Checkout::recorded(const std::string& chapter, const std::string& card) {
  const Path file = Path("docs/results") / card / (chapter + ".json");
  if (!results_.contains(file)) results_.emplace(file, Results(read(file)));
  return results_.at(file);
}

const std::string& Checkout::simulate(const std::string& chapter, Words flags,
                                      const std::string& file_flag) {
  flags.insert(flags.end(), {"--device", "sim", file_flag + "=/dev/fd/3"});
  std::string command = for_shell(programs_ / name_of(chapter));
  for (const std::string& flag : flags) command += " " + for_shell(flag);
  return output_of(command + " 3>&1 >/dev/null");
}

const std::string& Checkout::disassemble(const std::string& chapter) {
  return output_of("code=$(cuobjdump -sass " + for_shell(programs_ / name_of(chapter)) +
                   ") && printf %s \"$code\" | c++filt");
}

const std::string& Checkout::output_of(const std::string& command) {
  if (outputs_.contains(command)) return outputs_.at(command);
  // NOLINTNEXTLINE(bugprone-command-processor): every word that a page supplies is quoted.
  std::FILE* pipe = popen(command.c_str(), "r");
  if (!pipe) throw std::runtime_error("cannot start " + command);
  std::string output;
  std::array<char, 1 << 16> piece{};
  while (const std::size_t size = std::fread(piece.data(), 1, piece.size(), pipe)) {
    output.append(piece.data(), size);
  }
  if (pclose(pipe) != 0 || output.empty()) throw std::runtime_error("failed: " + command);
  return outputs_[command] = std::move(output);
}

Path linked_file(const Path& page, const std::string& target) {
  const std::string file = target.substr(0, target.find('#'));
  return file.empty() ? page : (page.parent_path() / file).lexically_normal();
}

std::string linked_anchor(const std::string& target) {
  const std::size_t hash = target.find('#');
  return hash == std::string::npos ? "" : target.substr(hash + 1);
}

}  // namespace docs
