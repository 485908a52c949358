#pragma once

#include <array>
#include <string_view>

#include "problems/ragged/scores.cuh"

namespace ragged {

enum class Score { plain, cheap, costly };

constexpr std::array<std::string_view, 3> score_names = {"plain", "cheap", "costly"};

constexpr std::string_view name_of(Score score) { return score_names.at(static_cast<int>(score)); }

/// Turns the score chosen at run time into a type, so that each kernel has it inlined.
template <class Body>
decltype(auto) with_score(Score score, Body body) {
  if (score == Score::plain) return body(Plain{});
  if (score == Score::cheap) return body(Cheap{});
  return body(Costly{});
}

/// A base of every workload whose steps take a score.
struct Scored {
  Score score;
};

}  // namespace ragged
