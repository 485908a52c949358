// The limit for an alignment: as many cell updates as its table has, by the library's own inner
// loop, with no cell waiting for another thread's. Its result means nothing.

#include <cuda_runtime.h>

#include <cstdint>

#include <warploops/detail/align_plan.cuh>
#include <warploops/detail/align_tile.cuh>

#include "gpu/card.hpp"
#include "problems/alignment/problem.hpp"

namespace alignment {
namespace {

namespace align = warploops::detail::align;

/// Every thread sweeps a table of its own, `Rows` high and `steps` tiles wide.
template <int Rows, int Threads>
__global__ void __launch_bounds__(Threads)
    update_tiles(const char* a, int a_length, const char* b, int b_length, std::int64_t steps,
                 align::Weights weights, int* sink) {
  const unsigned thread = blockIdx.x * Threads + threadIdx.x;
  const char own = a[thread % a_length];
  align::Tile<Rows> tile(weights, [&](int row) { return align::fold_case(own) ^ row; });

  // The letters change with every step, so that the compiler cannot reuse a comparison.
  const unsigned code = align::column_code(align::fold_case(b[thread % b_length]));
  align::TileLetters letters{{code, code << 16U}};
#pragma unroll 2
  for (std::int64_t step = 0; step < steps; ++step) {
    tile.step(letters, tile.bottom());
    letters = {{letters.pair[1], letters.pair[0] + 0x01000100U}};
  }

  // Never true, but the compiler cannot know that, and so has to compute every cell.
  if (tile.best() == weights.gap) *sink = tile.best();
}

}  // namespace

// The cells are spread evenly over the card, rounded up to a whole tile for each thread.
void limit(const AlignJob& job) {
  const auto [a, a_length, b, b_length, sink] = job;
  constexpr int rows = 32;
  constexpr int threads = 128;
  constexpr int blocks_per_multiprocessor = 4;
  if (a_length == 0 || b_length == 0) return;

  const std::int64_t block_steps = align::pieces(
      std::int64_t{a_length} * b_length, std::int64_t{threads} * rows * align::tile_columns);
  const std::int64_t blocks =
      std::min(block_steps, std::int64_t{gpu::multiprocessors()} * blocks_per_multiprocessor);
  update_tiles<rows, threads><<<static_cast<unsigned>(blocks), threads>>>(
      a, a_length, b, b_length, align::pieces(block_steps, blocks), align::make_weights(2, -3, -4),
      sink);
}

}  // namespace alignment
