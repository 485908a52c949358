#include "grader/check/work_folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "sim/explain/source.hpp"
#include "support/text_file.hpp"
#include "support/work_folder.hpp"

namespace marking {
namespace {

namespace fs = std::filesystem;

fs::path note(const Lab& lab, const char* name) { return work_file(lab).replace_filename(name); }

std::string key_of(const Lab& lab, std::string_view source) {
  return fmt::format("{} {:x}", fingerprint(lab, public_seed),
                     std::hash<std::string_view>{}(source));
}

}  // namespace

fs::path work_file(const Lab& lab) { return support::work_folder() / info(lab).name / "lab.cu"; }

fs::path start_work(const Lab& lab) {
  fs::path file = work_file(lab);
  if (support::start_work(file, support::read_file(info(lab).starter))) {
    fmt::print("Made {} from the starter. The task is at its top: edit it, then check again.\n\n",
               sim::display_path(file));
  }
  return file;
}

std::size_t take_hint(const Lab& lab) {
  std::size_t seen = 0;
  std::ifstream(note(lab, ".hints")) >> seen;
  seen = std::min(seen, info(lab).hints.size() - 1) + 1;
  support::write_file(note(lab, ".hints"), fmt::format("{}\n", seen));
  return seen;
}

std::string remember(const Lab& lab, std::string_view source, const Mark& mark) {
  const auto* failed = std::ranges::find(mark.verdicts, false, &Verdict::passed);
  std::string line = fmt::format("{:>4g}/{:g}  {}", mark.points(), mark.max_points(),
                                 mark.passed() ? "passed" : "not yet " + failed->name);
  support::write_file(note(lab, ".mark"), fmt::format("{}\n{}\n", key_of(lab, source), line));
  return line;
}

std::optional<std::string> recall(const Lab& lab, std::string_view source) {
  std::ifstream file(note(lab, ".mark"));
  std::string key;
  std::string line;
  if (std::getline(file, key) && std::getline(file, line) && key == key_of(lab, source))
    return line;
  return std::nullopt;
}

}  // namespace marking
