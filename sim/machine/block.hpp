#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "sim/machine/warp.hpp"

namespace sim::machine {

/// What a barrier instruction's `variant` holds. Its sources are the barrier's number, the count
/// of threads (0 for the whole block) and a predicate to reduce.
struct BarrierKind {
  enum Action : std::uint8_t { sync, arrive, count, all, any };
  static constexpr std::uint32_t action_mask = 7;
  static constexpr std::uint32_t aligned = 8;  ///< All threads must use the same instruction.
};

/// Warps that share a multiprocessor, shared memory and barriers.
class Block {
 public:
  /// How a turn ended.
  enum class Turn : std::uint8_t {
    finished,
    working,        ///< It has more to do, and needs nobody.
    synchronising,  ///< It has more to do, and may be waiting for another block.
    waiting,        ///< None of its warps can go on.
    livelocked,     ///< It repeats its states, and changes nothing.
  };

  explicit Block(Grid& grid);

  /// Makes it the block with this index. Its memory and registers are used again.
  void start(std::uint64_t index, std::uint32_t multiprocessor, std::uint64_t cycle);

  /// Runs its warps one after another, until they end or wait, or have had their quantum.
  Turn take_turn();

  std::uint64_t index() const { return sync_.index; }
  Dim3 position() const { return position_; }
  std::uint32_t multiprocessor() const { return multiprocessor_; }
  std::uint64_t start_cycle() const { return start_cycle_; }
 std::uint64_t end_cycle() const { return end_cycle_; }
  BlockSync& sync() { return sync_; }
  const std::vector<std::unique_ptr<Warp>>& warps() const { return warps_; }
  std::span<Segment> shared() { return shared_; }

  void note_sync_read() { had_sync_read_ = true; }
  void note_clock_read() { ++clock_reads_; }
  void end_turn() { turn_is_over_ = true; }
  void forget_states() { states_seen_ = 0; }

  // barriers.cpp
  void arrive(Warp& warp, Path& path, const Instruction& instruction);
  /// The path's threads have exited, so no barrier waits for them.
  void leave(Warp& warp, const Path& path);

 private:
  struct Barrier {
    std::uint32_t arrived = 0;   ///< Threads.
    std::uint32_t expected = 0;  ///< 0: all that are alive.
    std::uint32_t votes = 0;
    Row<Lanes> lanes{};  ///< By warp.
    std::uint64_t cycle = 0;
    const Instruction* instruction = nullptr;  ///< Of the first to arrive, as are the next two.
    Site site;
    std::uint32_t kernel_pc = 0;
    VectorClock vector_clock;
  };
  struct Exit {
    std::uint32_t pc = 0;
    Site site;
  };

  bool is_livelocked();
  bool is_complete(const Barrier& barrier) const;
  void open(Barrier& barrier);
  void pass(Warp& warp, const Barrier& barrier);

  Grid& grid_;
  std::vector<Segment> shared_;
  std::vector<std::unique_ptr<Warp>> warps_;
  std::vector<WarpSync*> warp_syncs_;
  BlockSync sync_;
  Dim3 position_;
  std::uint32_t multiprocessor_ = 0;
  std::uint32_t alive_ = 0;  ///< Threads.
  std::uint64_t start_cycle_ = 0;
 std::uint64_t end_cycle_ = 0;
  std::array<Barrier, 16> barriers_;
  std::uint32_t busy_barriers_ = 0;  ///< A bit for each at which somebody has arrived.
  std::vector<Exit> exits_;          ///< One for each place where threads have exited.
  bool had_sync_read_ = false;
  bool turn_is_over_ = false;

  // For `is_livelocked`.
  std::uint64_t changes_ = 0;
  std::uint64_t clock_reads_ = 0;
  std::uint64_t states_seen_ = 0;
  std::uint64_t kept_state_ = 0;
  bool repeated_ = false;
  bool was_livelocked_ = false;  ///< And it has changed no memory since.
};

}  // namespace sim::machine
