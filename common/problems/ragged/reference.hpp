#pragma once

#include <vector>

#include "problems/ragged/arg_max.cuh"
#include "problems/ragged/rows.hpp"
#include "problems/ragged/score.hpp"

namespace ragged {

/// Each row's highest score and its position in the row. The first position wins a tie, NaN never
/// wins, and a row with no winner gets position -1 and a score of minus infinity.
std::vector<Best> reference(const HostRows& rows, Score score);

int longest_row(const HostRows& rows);

}  // namespace ragged
