#include "problems/alignment/reference.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "problems/alignment/job.cuh"
#include "problems/hot_loop.hpp"
#include "problems/random.hpp"

namespace alignment {
namespace {

/// Fills `count` cells of an anti-diagonal from the two before it, and returns the highest.
/// They do not depend on each other, so the compiler does eight at a time.
HOT_LOOP int fill(int* __restrict__ cells, const int* previous, const int* before, const char* a,
                  const char* b, int count) {
  int best = 0;
  for (int i = 0; i < count; ++i) {
    cells[i] = cell(before[i - 1], previous[i - 1], previous[i], a[i] == b[i]);
    best = larger(best, cells[i]);
  }
  return best;
}

}  // namespace

Pair generate(int a_length, int b_length, std::uint32_t seed) {
  const problems::Random letters(seed);
  const problems::Random changes = letters.fork(1);
  const problems::Random new_letters = letters.fork(2);
  const auto base = [](std::uint32_t bits) { return "ACGT"[bits % 4]; };

  Pair pair{std::string(a_length, ' '), std::string(b_length, ' ')};
  for (int index = 0; index < a_length; ++index) pair.a[index] = base(letters.bits(index));
  for (int index = 0, source = 0; index < b_length; ++index) {
    const int dice = changes.between(0, 99, index);
    const bool inserted = dice == 0;
    if (dice == 1) ++source;  // Dropped.
    const bool changed = inserted || (dice >= 2 && dice < 10);
    pair.b[index] = base((changed ? new_letters : letters).bits(source));
    if (!inserted) ++source;
  }
  return pair;
}

std::string upper_case(std::string_view text) {
  std::string result(text);
  for (char& letter : result) {
    if (letter >= 'a' && letter <= 'z') letter += 'A' - 'a';
  }
  return result;
}

int reference(std::string_view a, std::string_view b) {
  if (a.size() > b.size()) std::swap(a, b);
  const int rows = static_cast<int>(a.size());
  const int columns = static_cast<int>(b.size());
  const std::string down = upper_case(a);
  std::string backwards = upper_case(b);  // Down an anti-diagonal, the column falls.
  std::ranges::reverse(backwards);

  // Row r is at index r + 1, after a border of 0.
  std::vector<int> cells(rows + 1);
  std::vector<int> previous(rows + 1);
  std::vector<int> before(rows + 1);
  int best = 0;
  for (int diagonal = 0; rows > 0 && diagonal < rows + columns - 1; ++diagonal) {
    const int first = std::max(0, diagonal - columns + 1);
    const int count = std::min(rows - 1, diagonal) - first + 1;
    best = std::max(best, fill(&cells[first + 1], &previous[first + 1], &before[first + 1],
                               &down[first], &backwards[columns - 1 - diagonal + first], count));
    std::swap(before, previous);
    std::swap(previous, cells);
  }
  return best;
}

}  // namespace alignment
