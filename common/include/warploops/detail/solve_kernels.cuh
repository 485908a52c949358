#pragma once

// The solve's kernels. All are templates, so that several files of a program may include them.

#include <warploops/detail/dependent_launch.cuh>
#include <warploops/detail/solve_gemv.cuh>
#include <warploops/detail/solve_tile.cuh>
#include <warploops/detail/solve_triangle.cuh>
#include <warploops/detail/solve_trsv.cuh>
#include <warploops/detail/ticket.cuh>

namespace warploops::detail::solve {

/// Tickets go to a row's GEMV blocks, then to its TRSV block, then on to the next row. So a block
/// waits only for lower tickets. `Whole` is the shape of the GEMV blocks' tiles, but for a short
/// last row.
template <Shape Whole>
__global__ void __launch_bounds__(block_size, 1)
    solve_tiles(Matrix matrix, const float* b, float* x, unsigned* tickets, Published* published) {
  __shared__ Workspace shared;
  wait_for_previous_kernel();
  const int ticket = static_cast<int>(take_ticket(tickets));
  const int tile_row = ticket / (gemv_blocks + 1);
  const int role = ticket % (gemv_blocks + 1);
  if (role == gemv_blocks) {
    trsv(matrix, b, x, published, tile_row, shared);
  } else if (has_work(tile_row, role)) {
    if ((tile_row + 1) * tile_size <= matrix.n) {
      gemv<Whole>(matrix, published, tile_row, role, shared.reduce[0]);
    } else {
      gemv<Shape::square>(matrix, published, tile_row, role, shared.reduce[0]);
    }
  }
}

/// One or two rows of tiles take hardly longer than a launch. So one block does them alone, with
/// no tickets and nothing to clear.
template <int TileRows>
__global__ void __launch_bounds__(block_size, 1)
    solve_in_one_block(Matrix matrix, const float* b, float* x) {
  __shared__ Workspace shared;
  __shared__ float upper_x[tile_size];

  // 1. Start all loads.
  const Equations upper = load_equations(matrix, b, 0);
  const Equations lower = TileRows == 2 ? load_equations(matrix, b, 1) : Equations{};
  const Tile left = TileRows == 2 ? load_tile<Shape::square>(matrix, 1, 0) : Tile{};

  // 2. The first tile on the diagonal.
  shared.triangle.fill(upper);
  shared.triangle.forward_substitute(upper.b, min(matrix.n, tile_size), [&](int row, float value) {
    upper_x[row] = value;
    if (row < matrix.n) x[row] = value;
  });

  // 3. The square below it, then the second.
  if constexpr (TileRows == 2) {
    __syncthreads();
    shared.triangle.fill(lower);
    const Sum known = shared.reduce[0].sum(multiply<Shape::square>(left, upper_x[own_row()]));
    const int rows = matrix.n - tile_size;
    shared.triangle.forward_substitute(lower.b - known.value, rows, [&](int row, float value) {
      if (row < rows) x[tile_size + row] = value;
    });
  }
}

/// Each block zeroes the published words of one row of tiles. Unlike a cudaMemsetAsync, a kernel
/// can let the solve start early.
template <int BlockSize>
__global__ void __launch_bounds__(BlockSize) clear(unsigned* tickets, Published* published) {
  let_next_kernel_start();
  if (blockIdx.x == 0 && threadIdx.x == 0) *tickets = 0;
  Published& row = published[blockIdx.x];
  row.x[threadIdx.x] = 0;
  for (auto& sums : row.sums) sums[threadIdx.x] = 0;
}

}  // namespace warploops::detail::solve
