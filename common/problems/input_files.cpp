#include "problems/input_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <stdexcept>

namespace problems {

void require_at_most(std::size_t most, std::size_t count, const char* what,
                     const std::filesystem::path& path) {
  if (count <= most) return;
  throw std::invalid_argument(
      fmt::format("{}: {} {}; the chapters take at most {}", path.string(), count, what, most));
}

std::string case_name(const std::filesystem::path& path) {
  std::string name = path.stem().string().substr(0, 40);
  const auto unsafe = [](unsigned char letter) { return !std::isalnum(letter) && letter != '-'; };
  std::ranges::replace_if(name, unsafe, '_');
  return name;
}

const formats::SparseMatrix& matrix_in(const std::filesystem::path& path) {
  static std::map<std::filesystem::path, formats::SparseMatrix> known;
  if (!known.contains(path)) {
    for (const auto& [other, matrix] : known) {
      if (case_name(other) != case_name(path)) continue;
      throw std::invalid_argument(
          fmt::format("{}: its results would have the same name as those of {}", path.string(),
                      other.string()));
    }
    known.emplace(path, formats::read_matrix_market(path));
  }
  return known.at(path);
}

}  // namespace problems
