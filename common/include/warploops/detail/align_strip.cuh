#pragma once

// The main kernel of an alignment: a block sweeps a strip of rows from left to right.
//
//   lane to lane     a shuffle, every step; each lane is one step behind the lane above
//   warp to warp     shared memory, every round of eight steps
//   block to block   global memory, every round; a communication warp does the waiting
//
// This is warp specialisation. Four warps compute, one for each scheduler of a multiprocessor, and
// never touch global memory while they do. In a round, every stage reads what the stage above wrote
// in the round before.

#include <cuda_runtime.h>

#include <cstdint>

#include <warploops/detail/align_table.cuh>
#include <warploops/detail/align_tile.cuh>
#include <warploops/detail/relaxed.cuh>
#include <warploops/detail/ticket.cuh>

namespace warploops::detail::align {

inline constexpr int compute_warps = 4;                         ///< In a block.
inline constexpr int strip_threads = 32 * (compute_warps + 1);  ///< One more communicates.

/// Steps between two barriers: a column for each lane of the communication warp.
inline constexpr int round_steps = 32 / tile_columns;

/// Steps by which a warp trails the one above, whose last lane must be a whole round ahead.
inline constexpr int warp_lag = 31 + round_steps;

/// Steps between what the communication warp fetches and what it hands on in the same round.
inline constexpr int strip_lag = round_steps + compute_warps * warp_lag;

/// A strip's shared memory.
struct StripMemory {
  /// Steps whose letters are kept.
  static constexpr int window = 256;
  static_assert(window >= strip_lag);

  /// A ring, stored twice in a row so that a round can read on without wrapping around.
  TileLetters letters[2 * window];

  /// `edges[side][w]` is a round's worth of cells above warp `w`, and `edges[side][compute_warps]`
  /// of the strip's bottom. Rounds write to the two sides in turn.
  TileEdge edges[2][compute_warps + 1][round_steps];

  /// Puts a column's code in the ring.
  __device__ void set_code(int column, std::uint16_t code) {
    constexpr unsigned size = window * tile_columns;
    auto* codes = reinterpret_cast<std::uint16_t*>(letters);
    codes[column % size] = code;
    codes[column % size + size] = code;
  }
};

/// Which strip a block sweeps.
struct Strip {
  unsigned half;   ///< The half that it belongs to.
  unsigned index;  ///< How many strips lie above it in that half.
};

/// A compute warp's round, from the cells `above` the warp to those `below` it.
template <int Rows>
__device__ __forceinline__ void compute_round(Tile<Rows>& tile, const TileLetters* letters,
                                              const TileEdge* above, TileEdge* below) {
  const unsigned lane = threadIdx.x % 32;
  TileLetters next_letters = letters[0];
  TileEdge next_above = above[0];

  // Unroll as far as the instruction cache allows: about a thousand instructions.
  constexpr int unrolled = Rows <= 8 ? 8 : Rows <= 16 ? 4 : 2;
#pragma unroll unrolled
  for (int step = 0; step < round_steps; ++step) {
    // Load a step ahead. The compiler will not: it fears that the store below changes these.
    const TileLetters own_letters = next_letters;
    TileEdge top = next_above;
    if (step + 1 < round_steps) {
      next_letters = letters[step + 1];
      next_above = above[step + 1];
    }

    // The lane above finished these columns in its last step.
#pragma unroll
    for (int column = 0; column < tile_columns; ++column) {
      const int from_lane_above = __shfl_up_sync(~0U, tile.bottom().cell[column], 1);
      if (lane > 0) top.cell[column] = from_lane_above;
    }

    tile.step(own_letters, top);
    if (lane == 31) below[step] = tile.bottom();
  }
}

/// The communication warp's round: fetches `top` from the strip above, with its letters, starting
/// at step `front`, and hands `bottom` to the strip below.
__device__ __forceinline__ void communicate_round(const Table& table, Strip strip, int front,
                                                  StripMemory& memory, TileEdge* top,
                                                  const TileEdge* bottom) {
  const int lane = static_cast<int>(threadIdx.x % 32);
  const int step = lane / tile_columns;
  const int cell = lane % tile_columns;
  Border* border = table.border_of(strip.half);

  // Overwrite a border cell that this strip read some rounds ago.
  const int outgoing = (front - strip_lag) * tile_columns + lane;
  if (outgoing >= 0 && outgoing < table.columns) {
    const int score = bottom[step].cell[cell] - table.weights.gap;
    store_relaxed(border + outgoing, make_border(strip.index + 1, score));
  }

  // Wait for the strip above: its ticket is lower, so it is running or done. Past the last column
  // there is nothing to wait for.
  const int incoming = front * tile_columns + lane;
  Border seen = 0;
  std::uint16_t code = column_code(padding_column);
  if (incoming < table.columns) {
    code = table.code_of_column(strip.half, incoming);
    do {
      seen = load_relaxed(border + incoming);
    } while (strips_done(seen) != strip.index);
  }
  top[step].cell[cell] = score_of(seen) + table.weights.gap;
  memory.set_code(incoming, code);
}

/// Sweeps one strip with the whole block, and returns the highest score in this thread's rows.
template <int Rows>
__device__ __forceinline__ int sweep_strip(const Table& table, Strip strip, StripMemory& memory) {
  const int thread = static_cast<int>(threadIdx.x);
  // The shuffle changes nothing, but tells the compiler that a branch on `warp` cannot diverge.
  const int warp = __shfl_sync(~0U, thread / 32, 0);

  // Lanes start left of the table, where the letters are padding.
  for (int column = thread; column < StripMemory::window * tile_columns; column += strip_threads) {
    memory.set_code(column, column_code(padding_column));
  }
  const std::int64_t first_row = (std::int64_t{strip.index} * 32 * compute_warps + thread) * Rows;
  Tile<Rows> tile(table.weights, [&](int row) {
    return warp < compute_warps ? table.row_letter(strip.half, first_row + row) : padding_row;
  });
  __syncthreads();

  // Go on until the last column has left the bottom of the strip.
  const int steps = (table.columns + tile_columns - 1) / tile_columns;
  for (int front = 0, side = 0; front < steps + strip_lag; front += round_steps, side ^= 1) {
    const auto& older = memory.edges[side ^ 1];
    auto& newer = memory.edges[side];
    const int first = front - round_steps - warp * warp_lag;  // Where lane 0 starts this round.
    if (warp == compute_warps) {
      communicate_round(table, strip, front, memory, newer[0], older[compute_warps]);
    } else if (first + round_steps > 0 && first - 31 < steps) {
      const unsigned slot = static_cast<unsigned>(first - thread % 32) % StripMemory::window;
      compute_round(tile, memory.letters + slot, older[warp], newer[warp + 1]);
    }
    __syncthreads();
  }
  return tile.best();
}

/// Sweeps all strips, `32 * compute_warps * Rows` rows each. Any number of blocks will do.
template <int Rows>
__global__ void __launch_bounds__(strip_threads, 1) sweep_strips(Table table) {
  __shared__ StripMemory memory;
  const unsigned halves = 2 * table.sections;
  int best = 0;
  while (true) {
    // Tickets go round the halves, so that all of them advance together.
    const unsigned ticket = take_ticket(table.tickets);
    const Strip strip{ticket % halves, ticket / halves};
    if (std::int64_t{strip.index} * 32 * compute_warps * Rows >= table.half_rows) break;
    best = max(best, sweep_strip<Rows>(table, strip, memory));
  }
  warp_atomic_max(table.best, best);
}

}  // namespace warploops::detail::align
