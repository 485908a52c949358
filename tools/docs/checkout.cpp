#include "docs/checkout.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <stdexcept>

#include "support/process.hpp"
#include "support/temporary_folder.hpp"
#include "support/text_file.hpp"

namespace docs {
namespace {

/// What a command prints. Throws, with that, unless it succeeds.
std::string output_of(const Words& words) {
  support::Outcome outcome = support::run({words, support::Output::captured});
  if (outcome.succeeded()) return std::move(outcome.output);
  throw std::runtime_error(fmt::format("failed: {}\n{}", fmt::join(words, " "), outcome.output));
}

}  // namespace

std::string Checkout::read(const Path& file) const { return support::read_file(absolute(file)); }

std::vector<Path> Checkout::pages() const {
  std::vector<Path> pages;
  const auto add = [&](const Path& file) {
    if (file.extension() == ".md") pages.push_back(file.lexically_relative(root_));
  };
  for (const auto& entry : std::filesystem::directory_iterator(root_)) add(entry);
  // Other folders hold builds, and whatever a reader has put there.
  for (const char* folder : {"benchmarks", "chapters", "common", "docs", "examples", "grader",
                             "sim", "solutions", "tools"}) {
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
  flags.insert(flags.begin(), programs_ / name_of(chapter));
  flags.insert(flags.end(), {"--device", "sim", file_flag});
  if (outputs_.contains(flags)) return outputs_.at(flags);
  const support::TemporaryFolder folder;
  const Path file = folder.path() / "output";
  Words words = flags;
  words.back() += "=" + file.string();
  output_of(words);
  return outputs_[flags] = support::read_file(file);
}

const std::string& Checkout::disassemble(const std::string& chapter) {
  const Words words = {"sh", "-c", R"(code=$(cuobjdump -sass "$0") && printf %s "$code" | c++filt)",
                       programs_ / name_of(chapter)};
  if (!outputs_.contains(words)) outputs_.emplace(words, output_of(words));
  return outputs_.at(words);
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
