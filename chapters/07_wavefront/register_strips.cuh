#pragma once

#include <algorithm>

#include "gpu/scratch.cuh"
#include "problems/alignment/job.cuh"

// The same tiles and launches, but a tile is one warp, and a lane keeps a strip of four rows in
// registers. Its top cell gets `up` by a shuffle, and the others from the lane itself.
namespace register_strips {

constexpr int tile_size = 128;
constexpr int strip = tile_size / 32;
// Rows and columns past the table get letters that match none, so they cannot raise the best score.
constexpr int no_row = 256, no_column = 257;

// Tiles pass on only their edges: `tops` has the cell above the next tile of each column, `lefts`
// the cell to the left for each row, and `corners` the one between them for each row of tiles.
__global__ void register_strips_kernel(
    const char* a, int rows, const char* b, int columns, int wave, int first_tile, int* tops,
    int* lefts, int* corners, int* best) {
  const int tile_row = first_tile + blockIdx.x;
  const int first_column = (wave - tile_row) * tile_size;  // A wave is an anti-diagonal of tiles.
  const int width = min(tile_size, columns - first_column);
  const int lane = threadIdx.x;
  const int row = tile_row * tile_size + lane * strip;

  int letters[strip], left[strip];
  for (int k = 0; k < strip; ++k) {
    letters[k] = row + k < rows ? a[row + k] : no_row;
    left[k] = lefts[row + k];
  }
  int corner = lane == 0 ? corners[tile_row] : lefts[row - 1];  // The cell above left[0].
  int column_letter = no_column, highest = 0;

  // In turn t, lane l fills column t - l. Each lane fetches for one of lane 0's next 32 turns.
  for (int first_turn = 0; first_turn < width + 31; first_turn += 32) {
    const int ahead = first_turn + lane;
    const int next_letter = ahead < width ? b[first_column + ahead] : no_column;
    const int next_up = ahead < width ? tops[first_column + ahead] : 0;
    // In the middle of a tile no lane sits out, so the compiler can make a loop that does not ask.
    const bool near_an_end = first_turn == 0 || first_turn + 32 > width;
    __syncwarp();  // The edge is read before the last lane overwrites it.
#pragma unroll
    for (int turn = 0; turn < 32; ++turn) {
      // A lane gets the cell above and the column's letter from the lane above; lane 0 from memory.
      const int up_from_above = __shfl_up_sync(0xffffffff, left[strip - 1], 1);
      const int letter_from_above = __shfl_up_sync(0xffffffff, column_letter, 1);
      const int fetched_up = __shfl_sync(0xffffffff, next_up, turn);
      const int fetched_letter = __shfl_sync(0xffffffff, next_letter, turn);
      int up = lane == 0 ? fetched_up : up_from_above;
      column_letter = lane == 0 ? fetched_letter : letter_from_above;

      const int column = first_turn + turn - lane;
      if (near_an_end && (column < 0 || column >= width)) continue;
      int diagonal = corner;
      corner = up;
      for (int k = 0; k < strip; ++k) {
        up = cell(diagonal, up, left[k], letters[k] == column_letter);
        diagonal = left[k];
        left[k] = up;
        highest = max(highest, up);
      }
      if (lane == 31) tops[first_column + column] = up;
    }
  }

  for (int k = 0; k < strip; ++k) lefts[row + k] = left[k];
  if (lane == 0) corners[tile_row] = corner;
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
    register_strips_kernel<<<blocks, 32>>>(
        job.a, job.rows, job.b, job.columns, wave, first_tile, tops, lefts, corners, job.best);
  }
}

}  // namespace register_strips
