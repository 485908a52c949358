#include <algorithm>
#include <cmath>
#include <type_traits>

#include "problems/ragged/workload.hpp"

namespace ragged {
namespace {

constexpr int threads = 128;
constexpr int loads = 2;  // Of four values each, per thread and turn.
constexpr int values_per_turn = threads * loads * 4;
constexpr int rows_at_once = 4;  // Per thread.

/// Block b scores the b-th run of values, and copies the b-th run of offsets into results. The two
/// have nothing to do with each other, so the results mean nothing.
template <bool streaming, class Score>
__global__ void __launch_bounds__(threads)
    score_and_store(const float* values, unsigned value_count, int turns, const int* offsets,
                    unsigned row_count, unsigned rows_per_block, Best* best, Score score,
                    float not_a_number) {
  unsigned row = blockIdx.x * rows_per_block + threadIdx.x;
  const unsigned row_end = min(row_count, (blockIdx.x + 1) * rows_per_block);
  int begins[rows_at_once] = {};
  const auto load_offsets = [&] {
#pragma unroll
    for (int i = 0; i < rows_at_once; ++i) {
      if (row + i * threads < row_end) begins[i] = __ldg(offsets + row + i * threads);
    }
  };
  load_offsets();

  float top = -INFINITY;
  const unsigned first = blockIdx.x * turns * values_per_turn;
  if (first + turns * values_per_turn <= value_count) {
    const float4* mine = reinterpret_cast<const float4*>(values + first) + threadIdx.x;
#pragma unroll 1
    for (int turn = 0; turn < turns; ++turn, mine += threads * loads) {
      float4 fours[loads];
#pragma unroll
      for (int i = 0; i < loads; ++i) {
        fours[i] = streaming ? __ldcs(mine + i * threads) : __ldg(mine + i * threads);
      }
#pragma unroll
      for (const float4 four : fours) {
        top = fmaxf(top, fmaxf(score(four.x), score(four.y)));
        top = fmaxf(top, fmaxf(score(four.z), score(four.w)));
      }
    }
  } else {
#pragma unroll 4
    for (unsigned i = first + threadIdx.x; i < value_count; i += threads) {
      top = fmaxf(top, score(values[i]));
    }
  }

  // Never true, but the compiler cannot know that. It would spare a thread with no row its scores.
  if (top == not_a_number) best[0] = {top, 0};
  while (row < row_end) {
#pragma unroll
    for (int i = 0; i < rows_at_once; ++i) {
      if (row + i * threads < row_end) best[row + i * threads] = {top, begins[i]};
    }
    row += rows_at_once * threads;
    load_offsets();
  }
}

/// Does only what no ragged arg-max can avoid: reads the values and the offsets once, computes each
/// score, and writes one result per row. `values` is 16-byte aligned, as cudaMalloc leaves it.
template <class Score>
void stream_rows(const float* values, int value_count, const int* offsets, int row_count,
                 Best* best, Score score) {
  if (row_count == 0) return;
  // Memory is fastest with short blocks, and arithmetic with fewer blocks to start.
  const int turns = std::is_same_v<Score, Costly> ? 4 : 1;
  const int by_values = (value_count - 1) / (turns * values_per_turn) + 1;
  const int blocks = std::max(by_values, row_count / (16 * threads));
  const int rows_per_block = ((row_count - 1) / blocks / 4 + 1) * 4;  // Whole 32-byte sectors.

  // Values marked to leave the cache first let few results stay in it. Many gain nothing by that.
  const auto kernel =
      row_count < value_count / 10 ? score_and_store<true, Score> : score_and_store<false, Score>;
  kernel<<<blocks, threads>>>(values, value_count, turns, offsets, row_count, rows_per_block, best,
                              score, NAN);
}

}  // namespace

void Workload::run_limit() const {
  const RaggedJob rows = job();
  with_score(score, [&](auto function) {
    stream_rows(rows.values, rows.value_count, rows.offsets, rows.rows, rows.best, function);
  });
}

}  // namespace ragged
