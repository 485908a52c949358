#pragma once

#include <algorithm>

#include "gpu/scratch.cuh"
#include "problems/alignment/job.cuh"

// A launch per anti-diagonal of tiles, and the same wavefront inside each tile, with a barrier in
// place of each launch. A thread keeps its row, one column behind the thread above it.
namespace tiles {

constexpr int tile_size = 128;
// Rows past the table get a letter that matches none, so they cannot raise the best score.
constexpr int no_row = 256;

// Tiles pass on only their edges: `tops` has the cell above the next tile of each column, `lefts`
// the cell to the left for each row, and `corners` the one between them for each row of tiles.
__global__ void tiles_kernel(
    const char* a, int rows, const char* b, int columns, int wave, int first_tile, int* tops,
    int* lefts, int* corners, int* best) {
  const int tile_row = first_tile + blockIdx.x;
  const int first_column = (wave - tile_row) * tile_size;  // A wave is an anti-diagonal of tiles.
  const int width = min(tile_size, columns - first_column);
  const int me = threadIdx.x;
  const int row = tile_row * tile_size + me;

  __shared__ int top[tile_size];
  __shared__ int column_letters[tile_size];
  __shared__ int passed_down[2][tile_size];  // One half is read while the other is written.
  if (me < width) {
    top[me] = tops[first_column + me];
    column_letters[me] = b[first_column + me];
  }
  const int letter = row < rows ? a[row] : no_row;
  int left = lefts[row];
  int diagonal = me == 0 ? corners[tile_row] : lefts[row - 1];
  int highest = 0;

  for (int turn = 0; turn < tile_size + width - 1; ++turn) {
    __syncthreads();  // The thread above has finished its last turn.
    const int column = turn - me;
    if (column < 0 || column >= width) continue;
    const int up = me == 0 ? top[column] : passed_down[(turn + 1) % 2][me - 1];
    left = cell(diagonal, up, left, letter == column_letters[column]);
    diagonal = up;
    highest = max(highest, left);
    passed_down[turn % 2][me] = left;
    if (me == tile_size - 1) tops[first_column + column] = left;
  }

  lefts[row] = left;
  if (me == 0) corners[tile_row] = diagonal;
  atomicMax(best, highest);
}

int* zeros(size_t count) {
  int* array = scratch<int>(count);
  CUDA_CHECK(cudaMemsetAsync(array, 0, count * sizeof(int)));
  return array;
}

void launch(const AlignJob& job) {
  CUDA_CHECK(cudaMemsetAsync(job.best, 0, sizeof(int)));
  if (job.rows == 0 || job.columns == 0) return;

  const int down = blocks_for(job.rows, tile_size);
  const int across = blocks_for(job.columns, tile_size);
  int* tops = zeros(job.columns);
  int* lefts = zeros(down * tile_size);
  int* corners = zeros(down);
  for (int wave = 0; wave < down + across - 1; ++wave) {
    const int first_tile = std::max(0, wave - across + 1);
    const int blocks = std::min(wave + 1, down) - first_tile;
    tiles_kernel<<<blocks, tile_size>>>(
        job.a, job.rows, job.b, job.columns, wave, first_tile, tops, lefts, corners, job.best);
  }
}

}  // namespace tiles
