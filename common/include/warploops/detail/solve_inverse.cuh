#pragma once

// The fast path for a tile on the diagonal. Substitution takes 128 dependent steps. A product
// with the tile's inverse takes one, and the inverse can be made before the right-hand side is
// known. But it can be far less accurate, so it is used only for a well-conditioned tile, and even
// then its answer is speculative: the residual is checked against the tile itself.

#include <cfloat>

#include <warploops/detail/solve_tile.cuh>
#include <warploops/detail/solve_triangle.cuh>

namespace warploops::detail::solve {

/// The largest sum of magnitudes in a row of Y for which a tile counts as well-conditioned.
inline constexpr float max_growth = 4;

/// A row of N with fewer entries than this counts as sparse.
inline constexpr int dense_row = 32;

/// Subtracts four finished rows of Y, 4 * step and up, from the rows below them. They lie in
/// `group`, so no earlier row is left to change, and no column of a later group has begun.
__device__ __forceinline__ void eliminate(Tile& y, const Triangle& triangle, int group, int step) {
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    const int pivot = 4 * step + i;
    Column factors;
#pragma unroll
    for (int later = group; later < groups; ++later) {
      const float entry = triangle.entry(lane_row(later), step, i);
      const bool below = later > group || lane_row(later) > pivot;
      factors.rows[later] = (below ? entry : 0) * -triangle.reciprocal(pivot);
    }
#pragma unroll
    for (int k = 0; k < 4 * (group + 1); ++k) {
      Column& column = y.columns[k];
      const float finished = __shfl_sync(full_mask, column.rows[group], pivot);  // Modulo 32.
#pragma unroll
      for (int later = group; later < groups; ++later) {
        column.rows[later] = fmaf(factors.rows[later], finished, column.rows[later]);
      }
    }
  }
}

/// Finds Y with (D + N) Y = N. The inverse of D + N is then (I - Y) / D, a form that keeps each
/// row's largest term apart, to be added last.
///
/// Each warp substitutes for its own 16 columns at once, and needs no other warp.
__device__ inline Tile invert(const Triangle& triangle, const Tile& below) {
  constexpr int group_steps = warp_size / 4;
  Tile y = below;
#pragma unroll
  for (int group = 0; group < groups; ++group) {
#pragma unroll 2
    for (int step = group * group_steps; step < (group + 1) * group_steps; ++step) {
      eliminate(y, triangle, group, step);
    }
#pragma unroll
    for (int k = 0; k < 4 * (group + 1); ++k) {
      y.columns[k].rows[group] *= triangle.reciprocal(lane_row(group));
    }
  }
  return y;
}

/// The sum of `term(entry)` over `own_row()` of a triangle. All threads must call it.
template <class Term>
__device__ float row_sum(const Tile& tile, BlockReduce& reduce, Term term) {
  Column sum = {};
#pragma unroll
  for (int k = 0; k < warp_columns; ++k) {
#pragma unroll
    for (int group = first_group(Shape::triangle, k); group < groups; ++group) {
      sum.rows[group] += term(tile.columns[k].rows[group]);
    }
  }
  return reduce.sum(sum).value;
}

/// Whether Y is small enough to be used. All threads must call it, and all agree.
__device__ inline bool is_well_conditioned(const Tile& y, BlockReduce& reduce) {
  const float growth = row_sum(y, reduce, [](float entry) { return fabsf(entry); });
  return __syncthreads_and(growth <= max_growth) != 0;
}

/// The residual that the fast path may leave in `own_row()`, relative to the row's terms. It
/// follows what substitution would leave, which is less where there is less to add. All threads
/// must call it.
__device__ inline float find_tolerance(const Tile& below, BlockReduce& reduce) {
  const float entries =
      row_sum(below, reduce, [](float entry) { return entry != 0 ? 1.0F : 0.0F; });
  return entries < dense_row ? FLT_EPSILON / 2 : FLT_EPSILON;
}

/// x = (I - Y) / D * rhs. All threads must call it.
__device__ inline float apply_inverse(const Tile& y, float diagonal, float reciprocal, float rhs,
                                      BlockReduce& reduce) {
  const float quotient = rhs * reciprocal;
  const float lost_in_rounding = fmaf(-diagonal, quotient, rhs) * reciprocal;
  const float excess = reduce.sum(multiply<Shape::triangle>(y, quotient)).value;
  return quotient + (lost_in_rounding - excess);
}

/// Whether x solves every row as well as substitution would. That is never so when a NaN or an
/// infinity is about. All threads must call it, and all agree.
__device__ inline bool residual_is_small(float x, const Equations& equations, Sum rhs,
                                         float tolerance, BlockReduce& reduce) {
  const Sum product = reduce.sum(multiply<Shape::triangle>(equations.below, x));
  const float residual = fmaf(-equations.diagonal, x, rhs.value) - product.value;
  // This is at most the row's |b| + |L||x|, so the test errs on the strict side.
  const float scale = rhs.scale + fabsf(equations.diagonal * x) + product.scale;
  return __syncthreads_and(fabsf(residual) <= tolerance * scale && scale <= FLT_MAX) != 0;
}

}  // namespace warploops::detail::solve
