#pragma once

// Each row of tiles has a TRSV block, which takes the tile on the diagonal and the one left of it,
// and a few GEMV blocks, which share all the others. (In BLAS, TRSV is a triangular solve and GEMV
// a matrix-vector product.) GEMV blocks read nearly the whole matrix, but they are off the critical
// path: what they wait for was finished a full stage before the TRSV block can go on.

#include <warploops/detail/relaxed.cuh>
#include <warploops/detail/solve_tile.cuh>

namespace warploops::detail::solve {

/// Reading a tile takes a block about as long as a stage, so each row shares it among several.
inline constexpr int gemv_blocks = 4;

/// The GEMV blocks of later rows do not start until the first unknowns are there.
inline constexpr int eager_rows = 4;

/// How the blocks that work on one row of tiles hand over their results, each at its `swizzle`.
struct Published {
  unsigned x[tile_size];                  ///< From the TRSV block to all later rows.
  unsigned sums[gemv_blocks][tile_size];  ///< From each GEMV block to the TRSV block.
};

/// Spins until each lane's word is published, and returns its float. The lanes leave the loop
/// together: a warp that has split up takes several times as long over the shuffles that follow.
__device__ inline float spin_wait(const unsigned* address) {
  unsigned word = load_relaxed(address);
  while (__any_sync(full_mask, word == 0)) word = load_relaxed(address);
  return word_to_float(word);
}

/// Whether a row of tiles is long enough to have a tile for this GEMV block.
__device__ inline bool has_work(int tile_row, int gemv_block) { return gemv_block < tile_row - 1; }

/// Multiplies every `gemv_blocks`-th tile of a row by its part of x, and publishes the sum.
template <Shape Kind>
__device__ void gemv(const Matrix& matrix, Published* published, int tile_row, int gemv_block,
                     BlockReduce& reduce) {
  // If all blocks began by loading, the first TRSV blocks' loads would queue behind megabytes.
  if (tile_row > eager_rows) spin_wait(&published[0].x[0]);

  // Load first, wait second: the matrix is there long before x is. No barrier joins the warps
  // here, so some load while others multiply.
  Column sum = {};
  for (int tile_column = gemv_block; tile_column < tile_row - 1; tile_column += gemv_blocks) {
    const Tile tile = load_tile<Kind>(matrix, tile_row, tile_column);
    const Column product =
        multiply<Kind>(tile, spin_wait(&published[tile_column].x[swizzle(own_row())]));
#pragma unroll
    for (int i = 0; i < groups; ++i) sum.rows[i] += product.rows[i];
  }

  const float total = reduce.sum(sum, Kind).value;
  unsigned* address = &published[tile_row].sums[gemv_block][swizzle(own_row())];
  if (writes_own_row()) store_relaxed(address, float_to_word(total));
}

}  // namespace warploops::detail::solve
