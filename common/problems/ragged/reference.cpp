#include "problems/ragged/reference.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

#include "problems/hot_loop.hpp"
#include "problems/parallel.hpp"

namespace ragged {
namespace {

HOT_LOOP void score_all(const float* values, int count, Score score, float* scores) {
  with_score(score, [&](auto function) {
#pragma omp simd
    for (int index = 0; index < count; ++index) scores[index] = function(values[index]);
  });
}

// Says the rules in other words than the kernels do, so that one slip cannot be in both.
Best best_of(const float* scores, int count) {
  Best best{-INFINITY, -1};
  for (int position = 0; position < count; ++position) {
    if (std::isnan(scores[position])) continue;
    if (best.position < 0 || scores[position] > best.score) best = {scores[position], position};
  }
  return best;
}

}  // namespace

std::vector<Best> reference(const HostRows& rows, Score score) {
  // Scoring is split by values, not by rows, or one giant row would leave one core all the work.
  const int value_count = rows.offsets.back();
  const auto scores = std::make_unique_for_overwrite<float[]>(value_count);
  problems::in_parallel(value_count, 1 << 14, [&](int begin, int end) {
    score_all(&rows.values[begin], end - begin, score, scores.get() + begin);
  });

  std::vector<Best> best(rows.count());
  problems::in_parallel(rows.count(), rows.count() / 256 + 1, [&](int begin, int end) {
    for (int row = begin; row < end; ++row) {
      best[row] = best_of(scores.get() + rows.offsets[row], rows.length(row));
    }
  });
  return best;
}

int longest_row(const HostRows& rows) {
  int longest = 0;
  for (int row = 0; row < rows.count(); ++row) longest = std::max(longest, rows.length(row));
  return longest;
}

}  // namespace ragged
