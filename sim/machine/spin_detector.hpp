#pragma once

#include <cstdint>
#include <vector>

#include "sim/core/request.hpp"
#include "sim/machine/counter.hpp"

namespace sim::machine {

/// Notices that a warp is spinning. If it is about to repeat a poll, with the same lanes and
/// operands, no other access in between and the same values still in memory, then this iteration of
/// its loop would find nothing new. Its lanes sleep instead, until one of those values changes.
/// The last iteration counts as polling, unless it left a result in a register.
class SpinDetector {
 public:
  /// The warp has done other work, so whatever it polled before was no part of a spin loop.
  void forget() {
    if (!iteration_.empty()) clear_iteration();
  }

  /// Notes a basic block that ran, if it may belong to a spin loop.
  void note_basic_block(std::uint32_t pc, Lanes lanes) {
    if (iteration_.empty()) return;
    iteration_.push_back({pc, lanes});
    if (iteration_.size() > longest_iteration) clear_iteration();
  }

  /// Hashes of registers, at the start of a poll.
  struct State {
    std::uint64_t operands = 0;
    std::uint64_t carried = 0;
  };

  /// Notes a basic block that starts with a poll, before it runs.
  void begin_poll(std::uint32_t pc, Lanes lanes, State state);
  /// Notes what the poll read, and what that was counted as.
  void note_request(const Request& request, const Counts& cost);

  /// If the poll would be a repeat: counts the last iteration as polling, and starts to watch.
  bool fall_asleep(std::uint32_t pc, Lanes lanes, State state, Counter& counter,
                   std::uint32_t multiprocessor);
  bool is_watching() const { return !watched_.empty(); }
  bool watched_value_changed() const;
  void stop_watching() { watched_.clear(); }

 private:
  static constexpr std::size_t longest_iteration = 64;

  struct Step {
    std::uint32_t pc = 0;
    Lanes lanes = 0;
  };
  struct Poll {
    std::size_t step = 0;
    State state;
    std::size_t first_value = 0;
    std::uint32_t line = 0;
    Counts cost;
  };
  struct Value {
    const std::byte* place = nullptr;
    std::uint64_t bits = 0;
    std::uint32_t bytes = 0;

    std::uint64_t now() const;
    bool has_changed() const { return now() != bits; }
  };

  void clear_iteration();

  std::vector<Step> iteration_;
  std::vector<Poll> polls_;
  std::vector<Value> values_;
  std::vector<Value> watched_;
};

}  // namespace sim::machine
