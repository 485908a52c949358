#pragma once

#include <cuda/atomic>

#include "gpu/scratch.cuh"
#include "problems/alignment/job.cuh"

// One launch. A warp keeps its rows from the first column to the last, so its lanes fall out of
// step only once, and it follows the warp above by 64 columns instead of a whole tile.
namespace pipelined_strips {

constexpr int strip = 4;
// Rows and columns past the table get letters that match none, so they cannot raise the best score.
constexpr int no_row = 256, no_column = 257;

// A cell of the edge between two warps, with the ticket that it is meant for in the upper 32 bits.
using Word = unsigned long long;
using AtomicWord = cuda::atomic_ref<Word, cuda::thread_scope_device>;

__global__ void pipelined_strips_kernel(
    const char* a, int rows, const char* b, int columns, Word* edge, int* tickets, int* best) {
  // Blocks start in no promised order. By ticket, a warp waits only for one that has started.
  const int lane = threadIdx.x;
  const int ticket = __shfl_sync(0xffffffff, lane == 0 ? atomicAdd(tickets, 1) : 0, 0);
  const int row = (ticket * 32 + lane) * strip;

  int letters[strip], left[strip];
  for (int k = 0; k < strip; ++k) {
    letters[k] = row + k < rows ? a[row + k] : no_row;
    left[k] = 0;
  }
  int corner = 0;  // The cell above left[0].
  int column_letter = no_column, highest = 0;

  // In turn t, lane l fills column t - l. Each lane fetches for one of lane 0's next 32 turns.
  for (int first_turn = 0; first_turn < columns + 31; first_turn += 32) {
    const int ahead = first_turn + lane;
    const int next_letter = ahead < columns ? b[ahead] : no_column;
    int next_up = 0;
    for (int polls = 0; ahead < columns; ++polls) {
      const Word word = AtomicWord(edge[ahead]).load(cuda::memory_order_relaxed);
      next_up = static_cast<int>(word);
      if (static_cast<int>(word >> 32) == ticket) break;
      if (polls == 1 << 25) __trap();  // If an edit breaks the kernel, fail rather than hang.
    }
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
      int diagonal = corner;
      corner = up;
      for (int k = 0; k < strip; ++k) {
        up = cell(diagonal, up, left[k], letters[k] == column_letter);
        diagonal = left[k];
        left[k] = up;
        highest = max(highest, up);
      }
      if (lane == 31 && column >= 0 && column < columns) {
        AtomicWord(edge[column]).store(Word(ticket + 1) << 32 | up, cuda::memory_order_relaxed);
      }
    }
  }
  atomicMax(best, highest);
}

void launch(const AlignJob& job) {
  CUDA_CHECK(cudaMemsetAsync(job.best, 0, sizeof(int)));
  if (job.rows == 0 || job.columns == 0) return;

  // Zeros are the border of the table, meant for ticket 0.
  Word* edge = scratch<Word>(job.columns);
  CUDA_CHECK(cudaMemsetAsync(edge, 0, job.columns * sizeof(Word)));
  int* tickets = scratch<int>(1);
  CUDA_CHECK(cudaMemsetAsync(tickets, 0, sizeof(int)));
  const int blocks = blocks_for(job.rows, 32 * strip);
  pipelined_strips_kernel<<<blocks, 32>>>(
      job.a, job.rows, job.b, job.columns, edge, tickets, job.best);
}

}  // namespace pipelined_strips
