#pragma once

// The fallback for a tile on the diagonal: forward substitution, by one warp. A lane holds
// four adjacent rows. In step s, lane s finishes its four unknowns on its own and shuffles them to
// the lanes below it, so the critical path has one round of shuffles per four rows, not per row.

#include <warploops/detail/solve_tile.cuh>

namespace warploops::detail::solve {

/// The 128 equations that a tile on the diagonal, D + N, belongs to.
struct Equations {
  float diagonal;  ///< D, in `own_row()`.
  float b;
  Tile below;  ///< N: the entries below the diagonal.
};

/// Rows past the end of the matrix become x = 0.
__device__ inline Equations load_equations(const Matrix& matrix, const float* b, int tile_row) {
  const int row = tile_row * tile_size + own_row();
  return {row < matrix.n ? *matrix.at(row, row) : 1, row < matrix.n ? b[row] : 0,
          load_tile<Shape::triangle>(matrix, tile_row, tile_row)};
}

/// A tile on the diagonal, in shared memory. The whole square would not fit in 48 KiB, so each
/// column starts with the four rows in which it meets the diagonal.
class alignas(float4) Triangle {
 public:
  /// All threads must call it.
  __device__ void fill(const Equations& equations) {
#pragma unroll
    for (int k = 0; k < warp_columns; ++k) {
      const int step = warp_column(k) / 4;
#pragma unroll
      for (int group = first_group(Shape::triangle, k); group < groups; ++group) {
        if (group == k / 4 && lane() < warp_column(0)) continue;
        entries_[k % 4][start(step) + lane_row(group)] = equations.below.columns[k].rows[group];
      }
    }
    if (writes_own_row()) reciprocals_[own_row()] = 1 / equations.diagonal;
    __syncthreads();
  }

  /// The entry in column 4 * step + k. Above the diagonal it is some other column's.
  __device__ float entry(int row, int step, int k) const { return entries_[k][start(step) + row]; }

  /// 1 / D.
  __device__ float reciprocal(int row) const { return reciprocals_[row]; }

  /// Solves triangle * x = rhs, and has warp 0 call `found(row, x[row])` for each row. Only the
  /// first `rows` values are right. All threads must call it.
  template <class Found>
  __device__ void forward_substitute(float rhs, int rows, Found found) {
    if (writes_own_row()) rhs_[own_row()] = rhs;
    __syncthreads();
    if (warp() > 0) return;

    const int own = start(lane());
    const Corner corner = {four(entries_[0] + own), four(entries_[1] + own),
                           four(entries_[2] + own), four(reciprocals_)};
    float4 rest = four(rhs_);
#pragma unroll 1
    for (int first_step = 0; 4 * first_step < rows; first_step += steps_at_once) {
#pragma unroll
      for (int i = 0; i < steps_at_once; ++i) rest = take_step(rest, corner, first_step + i);
    }

    const float4 x = corner.solve(rest);
    const float unknowns[] = {x.x, x.y, x.z, x.w};
#pragma unroll
    for (int i = 0; i < 4; ++i) found(4 * lane() + i, unknowns[i]);
  }

 private:
  /// A short tile stops after the first such run of steps that covers it.
  static constexpr int steps_at_once = 8;

  /// The 4 x 4 triangle in which a lane's rows meet the diagonal.
  struct Corner {
    float4 first, second, third, reciprocal;

    __device__ float4 solve(float4 rhs) const {
      float4 x;
      x.x = rhs.x * reciprocal.x;
      x.y = fmaf(-first.y, x.x, rhs.y) * reciprocal.y;
      x.z = fmaf(-second.z, x.y, fmaf(-first.z, x.x, rhs.z)) * reciprocal.z;
      x.w = fmaf(-third.w, x.z, fmaf(-second.w, x.y, fmaf(-first.w, x.x, rhs.w))) * reciprocal.w;
      return x;
    }
  };

  /// Lane `step` finds its unknowns, and the lanes below it take them out of their `rhs`.
  __device__ float4 take_step(float4 rhs, const Corner& corner, int step) const {
    const float4 x = corner.solve(rhs);
    const float unknowns[] = {x.x, x.y, x.z, x.w};
    // `rhs` may be far larger than the products. Adding them up first rounds it only once.
    float4 sum = {};
#pragma unroll
    for (int k = 0; k < 4; ++k) {
      const float4 column = four(entries_[k] + start(step));
      const float unknown = __shfl_sync(full_mask, unknowns[k], step);
      sum = {fmaf(column.x, unknown, sum.x), fmaf(column.y, unknown, sum.y),
             fmaf(column.z, unknown, sum.z), fmaf(column.w, unknown, sum.w)};
    }
    // Four selects cost nothing here. An `if` would put a branch into every step.
    const bool below = lane() > step;
    return {below ? rhs.x - sum.x : rhs.x, below ? rhs.y - sum.y : rhs.y,
            below ? rhs.z - sum.z : rhs.z, below ? rhs.w - sum.w : rhs.w};
  }

  /// This lane's four adjacent rows of a column.
  __device__ static float4 four(const float* column) {
    return reinterpret_cast<const float4*>(column)[lane()];
  }

  /// Where row 0 of a step's columns would be: step s keeps only the rows from 4 * s on.
  __device__ static int start(int step) { return 2 * step * (2 * warp_size - 1 - step); }

  float entries_[4][tile_size * (warp_size + 1) / 2];
  float reciprocals_[tile_size];
  float rhs_[tile_size];
};

}  // namespace warploops::detail::solve
