#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "sim/core/request.hpp"
#include "sim/probes/knowledge.hpp"

namespace sim::machine {

/// Knowledge on its way from thread to thread. A fence for the block passes on only `near`.
struct Message {
  Knowledge near;
  Knowledge far;

  bool operator==(const Message&) const = default;
  void learn(const Message& other) {
    near.learn(other.near);
    far.learn(other.far);
  }
};

/// What the threads of a block have in common.
struct BlockOrdering {
  std::uint64_t index = 0;
  std::uint32_t first_thread = 0;
  std::uint32_t threads = 0;  ///< Rounded up to whole warps.
  std::uint32_t started = 0;
  std::uint32_t barrier = 0;  ///< The time of the last one.
};

/// Which accesses are known to come before whatever a warp does next.
struct WarpOrdering {
  const BlockOrdering* block = nullptr;
  std::uint32_t first_thread = 0;
  std::uint32_t synced = 0;      ///< The last `__syncwarp` of all its lanes.
  std::uint32_t met = 0;         ///< Their last shuffle or vote, which their reads came before.
  std::vector<NarrowRow> pairs;  ///< `[a][b]`: a `__syncwarp` of some lanes, from b to a.
  Knowledge known;               ///< Acquired from other warps.
  Message heard;                 ///< Came with flags that it read. Its next fence acquires this.
  Message fenced;                ///< As of its last fence. Any flag that it writes carries this.
};

/// Keeps track of happens-before during one launch: barriers, fences, releases and acquires.
///
/// It is a little more generous than the PTX memory model, where the hardware is too: what one
/// lane acquires its whole warp knows, and a fence still counts after a barrier, so that one
/// thread may set a flag for threads that fenced before they met it.
class Ordering {
 public:
  /// `clock` goes on from launch to launch, so older stamps are before `start()` and need no
  /// clearing.
  Ordering(std::uint32_t& clock, Meter& meter, std::uint64_t blocks, std::uint32_t warps_per_block);

  std::uint32_t now() const { return clock_; }
  std::uint32_t start() const { return start_; }

  void start_block(BlockOrdering& block, std::uint64_t index);
  void sync_lanes(WarpOrdering& warp, Lanes lanes, bool whole_warp);
  void meet(WarpOrdering& warp) { warp.met = tick(); }
  void sync_block(BlockOrdering& block, std::span<WarpOrdering* const> warps);
  /// For a barrier of only some warps: each adds to `shared` as it arrives, and learns it later.
  void arrive(WarpOrdering& warp, Lanes lanes, Knowledge& shared);

  void fence(WarpOrdering& warp, Lanes lanes, Scope scope);
  /// An access that is not plain reads a flag, writes one, or does the one and then the other.
  void receive(WarpOrdering& warp, const Request& request);
  void send(WarpOrdering& warp, const Request& request);

 private:
  /// What reading a word can tell a thread: its release sequence so far.
  struct Flag {
    Message message;
    std::uint32_t writer = 0;  ///< The first thread of the warp.
    Charge charge;
  };

  std::uint32_t tick();
  Knowledge snapshot(const WarpOrdering& warp, Lanes lanes);

  std::uint32_t& clock_;
  std::uint32_t start_ = 0;
  Meter& meter_;
  std::uint32_t warps_per_block_;
  std::uint64_t numbered_blocks_;  ///< Threads have 32-bit numbers, which a huge grid uses again.
  std::unordered_map<Address, Flag> flags_;
};

}  // namespace sim::machine
