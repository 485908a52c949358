#pragma once

#include <cuda_runtime.h>

#include <climits>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <warploops/detail/align_plan.cuh>
#include <warploops/detail/align_table.cuh>
#include <warploops/detail/scratch.cuh>

namespace warploops {

/// What each column of an alignment adds to its score.
struct AlignScores {
  int match = 2;      ///< Two equal letters: 0 to `max_align_score`.
  int mismatch = -3;  ///< Two different letters: `-max_align_score` to 0.
  int gap = -4;       ///< A letter against a gap: `-max_align_score` to 0.
};

/// The largest magnitude of a member of `AlignScores`: the difference of two must fit in 16 bits.
inline constexpr int max_align_score = 16383;

namespace detail::align {

/// Whether the scores are in range, and no score, column index or block count can overflow.
constexpr bool accepts(std::int64_t rows, std::int64_t columns, AlignScores scores) {
  const auto in_range = [](std::int64_t size) { return size >= 0 && size <= max_align_score; };
  return in_range(scores.match) && in_range(-std::int64_t{scores.mismatch}) &&
         in_range(-std::int64_t{scores.gap}) && columns >= 0 && columns <= std::int64_t{1} << 30 &&
         rows <= std::int64_t{1} << 38 && columns * scores.match <= INT_MAX;
}

/// Cuts `table` as `plan` says, gives it its scratch memory, and launches the three kernels.
inline cudaError_t run(void* scratch, std::size_t& scratch_bytes, Table table, const Plan& plan,
                       cudaStream_t stream) {
  table.sections = plan.sections;
  table.section_stride = plan.section_stride;
  table.half_rows = plan.half_rows;

  const auto columns = static_cast<std::size_t>(table.columns);
  Scratch arrays(scratch);
  table.tickets = arrays.take<unsigned>(1);
  table.column_codes = arrays.take<std::uint16_t>(columns);
  table.borders = arrays.take<Border>(2 * columns * plan.sections);
  if (const auto early = arrays.early_exit(scratch_bytes)) return *early;

  if (table.best == nullptr) return cudaErrorInvalidValue;
  if (columns == 0) return cudaMemsetAsync(table.best, 0, sizeof(int), stream);
  if (table.row_letters == nullptr || table.column_letters == nullptr) return cudaErrorInvalidValue;

  // Unlike `<<<>>>`, this returns the launch's own status. After a failure nothing more may start:
  // a strip would wait for ever on borders that were not cleared.
  cudaError_t status = cudaSuccess;
  const auto launch = [&](void (*kernel)(Table), dim3 blocks, int threads) {
    void* arguments[] = {&table};
    if (status != cudaSuccess) return;
    status = cudaLaunchKernel(kernel, blocks, threads, arguments, 0, stream);
  };
  constexpr int threads = 256;
  const dim3 per_column(static_cast<unsigned>(pieces(table.columns, threads)), plan.sections);
  launch(prepare<threads>, per_column, threads);
  launch(plan.sweep.kernel, plan.blocks, strip_threads);
  launch(join_halves<threads>, per_column, threads);
  return status;
}

}  // namespace detail::align

/// The score of the best local alignment of `a` and `b` (Smith-Waterman, linear gaps), exactly.
///
/// Letters are any bytes. The case of ASCII letters is ignored, and any other byte equals only
/// itself. An empty sequence gives 0.
///
/// Call it twice: with a null `scratch` to learn `scratch_bytes`, then with that much device
/// memory, which may hold anything. The work is queued on `stream`; nothing is allocated and the
/// host does not wait. Calls that may overlap each need their own `scratch` and `best`.
///
/// @param scratch        Device memory for the call's own use, or null to ask for its size.
/// @param scratch_bytes  Its size, which depends on the lengths, the scores and the device.
/// @param a              Device pointer to the first sequence.
/// @param a_length       Its length.
/// @param b              Device pointer to the second sequence.
/// @param b_length       Its length.
/// @param best           Device pointer to where the score goes.
/// @param scores         What a match, a mismatch and a gap letter add.
/// @param stream         Where to queue the work.
/// @return `cudaErrorInvalidValue`, with nothing queued, if a score is out of range, a length is
///   negative, the shorter length is past 2^30 or the longer past 2^38, `match` times the shorter
///   length does not fit in an `int`, a needed pointer is null, or `scratch_bytes` is too few.
///   Otherwise the runtime's status.
inline cudaError_t align_score(void* scratch, std::size_t& scratch_bytes, const char* a,
                               std::int64_t a_length, const char* b, std::int64_t b_length,
                               int* best, AlignScores scores = {}, cudaStream_t stream = nullptr) {
  namespace align = detail::align;

  // The score is symmetric. Rows take no scratch memory, so they get the longer sequence.
  if (a_length < b_length) {
    std::swap(a, b);
    std::swap(a_length, b_length);
  }
  if (!align::accepts(a_length, b_length, scores)) return cudaErrorInvalidValue;

  int device = 0;
  int multiprocessors = 0;
  cudaError_t status = cudaGetDevice(&device);
  if (status != cudaSuccess) return status;
  status = cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device);
  if (status != cudaSuccess) return status;

  const std::int64_t overlap = align::longest_span(a_length, b_length, scores.match, scores.gap);
  const align::Plan plan = b_length == 0
                               ? align::Plan{}
                               : align::choose_plan(a_length, b_length, overlap, multiprocessors);
  const align::Weights weights = align::make_weights(scores.match, scores.mismatch, scores.gap);
  const align::Table table{a, a_length, b, static_cast<int>(b_length), weights, best};
  return align::run(scratch, scratch_bytes, table, plan, stream);
}

}  // namespace warploops
