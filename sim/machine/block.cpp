#include "sim/machine/block.hpp"

#include <bit>

#include "sim/machine/grid.hpp"

namespace sim::machine {
namespace {

/// Instructions that a warp runs before the next has its turn, and that a block does. A block that
/// changes nothing in memory may be spinning, and gets less.
constexpr std::uint64_t warp_quantum = 1 << 12;
constexpr std::uint64_t block_quantum = 1 << 16;
constexpr std::uint64_t shortest_quantum = 64;

}  // namespace

Block::Block(Grid& grid) : grid_(grid), shared_(grid.kernel.shared.size()) {
  for (std::size_t index = 0; index < shared_.size(); ++index) {
    Segment& segment = shared_[index];
    segment.base = window::shared + window::shared_variable(index) + grid.kernel.shared[index].skew;
    segment.bytes = index == DecodedKernel::dynamic_shared ? grid.launch.dynamic_shared_bytes
                                                           : grid.kernel.shared[index].bytes;
    segment.owned = Storage<std::byte>(grid.memory.running_quota(), segment.bytes);
    segment.data = segment.owned.data();
    segment.space = Space::shared;
    if (grid.screen)
      segment.shared_lines =
          Storage<SharedLine>(grid.memory.checks_quota(), lines_for(segment.bytes));
    segment.name = grid.kernel.shared[index].name;
  }
  for (std::uint32_t index = 0; index < grid.warps_per_block; ++index) {
    warps_.push_back(std::make_unique<Warp>(grid, *this, index));
    warp_syncs_.push_back(&warps_.back()->sync());
  }
}

void Block::start(std::uint64_t index, std::uint32_t multiprocessor, std::uint64_t cycle) {
  grid_.happens_before.start_block(sync_, index);
  position_ = position_in(grid_.launch.grid, index);
  multiprocessor_ = multiprocessor;
  alive_ = grid_.threads_per_block;
  start_cycle_ = end_cycle_ = cycle;
  for (const int number : EachLane(busy_barriers_)) barriers_[number] = {};
  busy_barriers_ = 0;
  exits_.clear();
  was_livelocked_ = false;
  states_seen_ = 0;
  for (Segment& segment : shared_) {
    // Each block's shared memory is its own, though the addresses are the same.
    segment.physical_base = (Address{1} << 63) | (index << 32) | (segment.base - window::shared);
    if (grid_.options.checks) segment.written.track(grid_.memory.checks_quota(), segment.bytes);
  }
  for (const auto& warp : warps_) warp->start(cycle);
}

Block::Turn Block::take_turn() {
  had_sync_read_ = turn_is_over_ = false;
  const std::uint64_t changes_before = grid_.changes;
  // A few short turns prove most deadlocks, so where one is likely they start shorter still.
  const std::uint64_t first_quantum =
      grid_.is_stalled() || was_livelocked_ ? shortest_quantum : warp_quantum;
  const std::uint64_t idle_quantum =
      first_quantum * std::bit_ceil(std::min(states_seen_, block_quantum));
  for (std::uint64_t executed = 0; executed < block_quantum && !turn_is_over_;) {
    const std::uint64_t before = executed;
    for (std::size_t index = 0; index < warps_.size(); ++index) {
      const auto& warp = warps_[grid_.schedule.reverses_warps ? warps_.size() - 1 - index : index];
      if (warp->alive() == 0) continue;
      const std::uint64_t count = warp->run(std::min(idle_quantum, warp_quantum));
      executed += count;
      grid_.note_instructions(*warp, count);
    }
    if (alive_ == 0) return Turn::finished;
    if (executed == before && !turn_is_over_) return Turn::waiting;
    if (grid_.changes == changes_before && executed >= idle_quantum) break;
  }
  if (grid_.changes != changes_before) was_livelocked_ = false;
  if (turn_is_over_) return Turn::synchronising;
  if (is_livelocked()) {
    was_livelocked_ = true;
    return Turn::livelocked;
  }
  return had_sync_read_ ? Turn::synchronising : Turn::working;
}

// While memory stays the same, a block that comes back to a state that it was in before will do so
// for ever. Keeping every 2^n-th state finds a cycle of any length (Brent's method).
bool Block::is_livelocked() {
  if (changes_ != grid_.changes) {
    changes_ = grid_.changes;
    states_seen_ = 0;
    return false;
  }
  std::uint64_t state = clock_reads_;  // A loop that watches the clock never repeats itself.
  for (const auto& warp : warps_) state = warp->hash_state(state);
  repeated_ = states_seen_ > 0 && (repeated_ || state == kept_state_);
  if (std::has_single_bit(++states_seen_)) kept_state_ = state;
  return repeated_;
}

}  // namespace sim::machine
