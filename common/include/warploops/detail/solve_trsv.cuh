#pragma once

// The TRSV blocks form the critical path: each turns 128 unknowns into the next 128.

#include <warploops/detail/relaxed.cuh>
#include <warploops/detail/solve_gemv.cuh>
#include <warploops/detail/solve_inverse.cuh>
#include <warploops/detail/solve_tile.cuh>
#include <warploops/detail/solve_triangle.cuh>

namespace warploops::detail::solve {

/// This many rows of tiles get their turn before an inverse could be ready, so they make none.
inline constexpr int early_rows = 5;

/// A block's shared memory. Consecutive sums take turns, which saves a barrier between them.
struct Workspace {
  Triangle triangle;
  BlockReduce reduce[2];
};

/// All that a TRSV block waits for, in `own_row()`.
struct Dependencies {
  Sum distant;       ///< What the GEMV blocks' tiles contribute.
  float previous_x;  ///< The unknowns of the TRSV block before.
};

/// Polls all of a TRSV block's words at once, since each poll takes a trip to L2.
__device__ inline Dependencies wait_for_dependencies(const Published* published, int tile_row) {
  const int own = swizzle(own_row());
  unsigned x = float_to_word(0);
  unsigned sums[gemv_blocks];
#pragma unroll
  for (int i = 0; i < gemv_blocks; ++i) {
    sums[i] = has_work(tile_row, i) ? 0 : float_to_word(0);
  }

  for (bool complete = tile_row == 0; !__all_sync(full_mask, complete);) {
    x = load_relaxed(&published[tile_row - 1].x[own]);
#pragma unroll
    for (int i = 0; i < gemv_blocks; ++i) {
      if (sums[i] == 0) sums[i] = load_relaxed(&published[tile_row].sums[i][own]);
    }
    complete = x != 0;
#pragma unroll
    for (const unsigned sum : sums) complete = complete && sum != 0;
  }

  Dependencies dependencies = {{}, word_to_float(x)};
#pragma unroll
  for (const unsigned sum : sums) dependencies.distant.add(word_to_float(sum));
  return dependencies;
}

/// Finds the unknowns of one row of tiles.
__device__ inline void trsv(const Matrix& matrix, const float* b, float* x, Published* published,
                            int tile_row, Workspace& shared) {
  // 1. Load all that does not depend on x.
  const Equations equations = load_equations(matrix, b, tile_row);
  const Tile left =
      tile_row > 0 ? load_tile<Shape::square>(matrix, tile_row, tile_row - 1) : Tile{};
  shared.triangle.fill(equations);
  const float reciprocal = shared.triangle.reciprocal(own_row());

  // 2. Invert the tile, while the critical path is still far away.
  Tile y = {};
  float tolerance = 0;
  bool use_inverse = false;
  if (tile_row >= early_rows) {
    tolerance = find_tolerance(equations.below, shared.reduce[1]);
    y = invert(shared.triangle, equations.below);
    use_inverse = is_well_conditioned(y, shared.reduce[0]);
  }

  // 3. Subtract what the earlier unknowns contribute. Once they are in, all later rows are
  // waiting for this block.
  const auto [distant, previous_x] = wait_for_dependencies(published, tile_row);
  const Sum nearby = shared.reduce[0].sum(multiply<Shape::square>(left, previous_x));
  const Sum rhs = {equations.b - (distant.value + nearby.value),
                   fabsf(equations.b) + distant.scale + nearby.scale};

  const int first_row = tile_row * tile_size;
  const int rows = min(matrix.n - first_row, tile_size);
  const auto publish = [&](int row, float value) {
    store_relaxed(&published[tile_row].x[swizzle(row)], float_to_word(value));
    if (row < rows) x[first_row + row] = value;
  };

  // 4. The fast path. Nobody sees its answer before it has been checked.
  if (use_inverse) {
    const float own_x =
        apply_inverse(y, equations.diagonal, reciprocal, rhs.value, shared.reduce[1]);
    if (residual_is_small(own_x, equations, rhs, tolerance, shared.reduce[0])) {
      if (writes_own_row()) publish(own_row(), own_x);
      return;
    }
  }

  // 5. The fallback.
  shared.triangle.forward_substitute(rhs.value, rows, publish);
}

}  // namespace warploops::detail::solve
