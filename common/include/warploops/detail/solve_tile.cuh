#pragma once

// A block of 8 warps holds a 128 x 128 tile of the matrix in registers: 16 columns per warp, and 4
// rows of them per lane. Rows and columns come in four groups of 32. A lane has one row of each
// group and a warp four columns of each, so in a triangle all threads have the same work, and can
// leave out the same groups.
//
// A vector of 128 values is held one per thread: that of `own_row()`. This puts the values that a
// warp's columns are multiplied by into that same warp, a shuffle away.

#include <cstdint>

namespace warploops::detail::solve {

inline constexpr int warp_size = 32;
inline constexpr unsigned full_mask = 0xffffffff;
inline constexpr int warps = 8;
inline constexpr int block_size = warps * warp_size;
inline constexpr int groups = 4;
inline constexpr int tile_size = groups * warp_size;
inline constexpr int warp_columns = tile_size / warps;

/// The caller's matrix, column-major.
struct Matrix {
  const float* entries;
  std::int64_t column_stride;
  int n;

  __device__ const float* at(int row, int column) const {
    return entries + column * column_stride + row;
  }
};

__device__ inline int lane() { return static_cast<int>(threadIdx.x % warp_size); }
__device__ inline int warp() { return static_cast<int>(threadIdx.x / warp_size); }

/// This lane's row in a group.
__device__ inline int lane_row(int group) { return group * warp_size + lane(); }

/// The k-th of this warp's columns. It lies in group k / 4.
__device__ inline int warp_column(int k) { return k / 4 * warp_size + 4 * warp() + k % 4; }

/// The element of a vector that this thread holds. The upper half of a warp repeats the lower.
__device__ inline int own_row() { return warp_column(lane() % warp_columns); }

/// Whether this is the one of a row's two threads that writes its results.
__device__ inline bool writes_own_row() { return lane() < warp_columns; }

/// Where a row's value is kept in memory. This order puts a lane's four rows side by side, and also
/// a warp's sixteen own rows.
__device__ inline int swizzle(int row) { return row % warp_size * groups + row / warp_size; }

/// One thread's share of a column, and of a tile.
struct alignas(float4) Column {
  float rows[groups];
};
struct Tile {
  Column columns[warp_columns];
};

/// What kind of tile it is.
enum class Shape {
  square,    ///< Below the diagonal. Rows past the end of the matrix count as zero.
  triangle,  ///< On the diagonal. Only the entries below it count.
  aligned,   ///< A whole square whose columns start on 16-byte boundaries. Here a lane holds four
             ///< adjacent rows instead, which come in one load.
};

/// The first group of rows that has entries in the warp's k-th column.
__device__ constexpr int first_group(Shape shape, int k) {
  return shape == Shape::triangle ? k / 4 : 0;
}

/// `wanted ? *entry : 0`, as one conditional instruction. From the C++, the compiler would work out
/// each address on its own inside the condition, which more than doubles the length of `load_tile`.
__device__ inline float load_if(bool wanted, const float* entry) {
  float value = 0;
  asm volatile("{ .reg .pred p; setp.ne.s32 p, %2, 0; @p ld.global.nc.f32 %0, [%1]; }"
               : "+f"(value)
               : "l"(__cvta_generic_to_global(entry)), "r"(static_cast<int>(wanted)));
  return value;
}

/// Reads a tile: all loads are under way before the first is waited for.
template <Shape Kind>
__device__ Tile load_tile(const Matrix& matrix, int tile_row, int tile_column) {
  const int first_row = tile_row * tile_size + (Kind == Shape::aligned ? 4 * lane() : lane());
  const float* corner = matrix.at(first_row, tile_column * tile_size + warp_column(0));
  Tile tile = {};
#pragma unroll
  for (int k = 0; k < warp_columns; ++k) {
    const float* column = corner + (k / 4 * warp_size + k % 4) * matrix.column_stride;
    if constexpr (Kind == Shape::aligned) {
      // Each entry is needed once: a streaming load keeps it from pushing others out of the cache.
      const float4 four = __ldcs(reinterpret_cast<const float4*>(column));
      tile.columns[k] = {{four.x, four.y, four.z, four.w}};
    } else {
#pragma unroll
      for (int group = first_group(Kind, k); group < groups; ++group) {
        const bool below = Kind == Shape::square || group > k / 4 || lane() > warp_column(k % 4);
        const bool inside = first_row + group * warp_size < matrix.n;
        tile.columns[k].rows[group] = load_if(below && inside, column + group * warp_size);
      }
    }
  }
  return tile;
}

/// What this warp's columns contribute to `tile * vector`.
template <Shape Kind>
__device__ Column multiply(const Tile& tile, float vector) {
  Column product = {};
#pragma unroll
  for (int k = 0; k < warp_columns; ++k) {
    const float factor = __shfl_sync(full_mask, vector, k);
#pragma unroll
    for (int group = first_group(Kind, k); group < groups; ++group) {
      product.rows[group] = fmaf(tile.columns[k].rows[group], factor, product.rows[group]);
    }
  }
  return product;
}

/// A sum, and the sum of its terms' magnitudes: the scale of its rounding errors.
struct Sum {
  float value = 0;
  float scale = 0;

  __device__ void add(float term) {
    value += term;
    scale += fabsf(term);
  }
};

/// Sums a vector across the block's warps, through shared memory.
struct BlockReduce {
  Column by_thread[warps][warp_size];

  /// Adds up what all warps contribute to `own_row()`. All threads must call it, and pass another
  /// barrier before they use the same object again.
  __device__ Sum sum(const Column& contribution, Shape shape = Shape::square) {
    by_thread[warp()][lane()] = contribution;
    __syncthreads();
    const int place = shape == Shape::aligned ? own_row() : swizzle(own_row());
    Sum total;
#pragma unroll
    for (const auto& lanes : by_thread) total.add(lanes[place / groups].rows[place % groups]);
    return total;
  }
};

}  // namespace warploops::detail::solve
