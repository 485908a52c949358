#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace alignment {

/// Two sequences in host memory.
struct Pair {
  std::string a;
  std::string b;
};

/// Random DNA, and a copy in which one letter in ten is changed, dropped or preceded by a new one.
/// Related sequences score in proportion to their length, so an error anywhere along the way shows.
Pair generate(int a_length, int b_length, std::uint32_t seed);

/// The same letters, with a to z as A to Z.
std::string upper_case(std::string_view text);

/// The best local alignment score: match +2, mismatch -3, gap -4, letter case ignored.
int reference(std::string_view a, std::string_view b);

}  // namespace alignment
