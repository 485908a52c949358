#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "sim/core/request.hpp"

namespace sim::machine {

/// Carries time from one warp's clock to another's. A warp cannot have a value before it was
/// written, so in a kernel whose warps wait for each other, each word remembers when that was.
/// The simulator may run a writer far ahead of its reader; this puts them back in step.
class StoreTimes {
 public:
  /// Forgets all words.
  void start_launch(bool has_waits) {
    ++launch_;
    if (has_waits) words_.resize(std::size_t{1} << index_bits);
  }

  /// Notes that other warps can read what this request writes from `time` on.
  void write(const Request& request, std::uint32_t warp, std::uint64_t time) {
    const bool is_flag = request.access->scope != Scope::none;
    for (const int lane : EachLane(request.representatives())) {
      const Address address = request.physical_address(lane) / word_bytes;
      Word& word = words_[index_of(address)];
      const bool known = word.address == address && word.launch == launch_;
      // A counter of progress keeps its first time, since a reader may need only its first value.
      // The data that it guards has the exact times.
      if (known && is_flag && word.warp == warp) continue;
      word = {address, known ? std::max(word.time, time) : time, warp, launch_};
    }
  }

  /// The time by which other warps had written all that this request reads.
  std::uint64_t read(const Request& request, std::uint32_t warp) const {
    std::uint64_t latest = 0;
    for (const int lane : EachLane(request.representatives())) {
      const Address address = request.physical_address(lane) / word_bytes;
      const Word& word = words_[index_of(address)];
      if (word.address == address && word.launch == launch_ && word.warp != warp) {
        latest = std::max(latest, word.time);
      }
    }
    return latest;
  }

 private:
  static constexpr int index_bits = 17;
  static constexpr Address word_bytes = 4;

  struct Word {
    Address address = 0;
    std::uint64_t time = 0;
    std::uint32_t warp = 0;
    std::uint32_t launch = 0;
  };

  /// Words that collide here lose their time, which only makes the estimate a little lower.
  static std::size_t index_of(Address word) {
    return (word + (hash_combine(0, word >> index_bits) >> 40)) & ((1U << index_bits) - 1);
  }

  std::vector<Word> words_;
  std::uint32_t launch_ = 0;
};

}  // namespace sim::machine
