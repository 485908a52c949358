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
    working,    ///< It has more to do, and needs nobody.
    listening,  ///< It has more to do, and may be waiting for another block.
    waiting,    ///< None of its warps can go on.
    stuck,      ///< It is going round in circles.
  };

  explicit Block(Grid& grid);

  /// Makes it the block with this index. Its memory and registers are used again.
  void start(std::uint64_t index, std::uint32_t multiprocessor, std::uint64_t cycle);

  /// Runs its warps one after another, until they end or wait, or have had their share.
  Turn take_turn();

  std::uint64_t index() const { return order_.index; }
  Dim3 position() const { return position_; }
  std::uint32_t multiprocessor() const { return multiprocessor_; }
  std::uint64_t end_cycle() const { return end_cycle_; }
  const BlockOrdering& order() const { return order_; }
  const std::vector<std::unique_ptr<Warp>>& warps() const { return warps_; }
  std::span<Segment> shared() { return shared_; }

  void note_listening() { listened_ = true; }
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
    Knowledge knowledge;
  };
  struct Exit {
    std::uint32_t pc = 0;
    Site site;
  };

  bool is_going_in_circles();
  bool is_complete(const Barrier& barrier) const;
  void open(Barrier& barrier);
  void pass(Warp& warp, const Barrier& barrier);

  Grid& grid_;
  std::vector<Segment> shared_;
  std::vector<std::unique_ptr<Warp>> warps_;
  std::vector<WarpOrdering*> warp_orders_;
  BlockOrdering order_;
  Dim3 position_;
  std::uint32_t multiprocessor_ = 0;
  std::uint32_t alive_ = 0;  ///< Threads.
  std::uint64_t end_cycle_ = 0;
  std::array<Barrier, 16> barriers_;
  std::uint32_t busy_barriers_ = 0;  ///< A bit for each at which somebody has arrived.
  std::vector<Exit> exits_;          ///< One for each place where threads have exited.
  bool listened_ = false;
  bool turn_is_over_ = false;

  // For `is_going_in_circles`.
  std::uint64_t changes_ = 0;
  std::uint64_t clock_reads_ = 0;
  std::uint64_t states_seen_ = 0;
  std::uint64_t kept_state_ = 0;
  bool repeated_ = false;
  bool was_stuck_ = false;  ///< And it has changed no memory since.
};

}  // namespace sim::machine
