#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>

#include "sim/core/byte_set.hpp"
#include "sim/core/storage.hpp"

namespace sim::machine {

/// Which bytes of a segment have ever been written. Until `track` is called, all count as written.
class WrittenBytes {
 public:
  void track(Quota& quota, std::uint64_t bytes) {
    if (words_.size() == words_for(bytes)) {
      std::ranges::fill(words_.span(), 0);
    } else {
      words_ = Storage<std::uint64_t>(quota, words_for(bytes));
    }
    missing_ = bytes;
  }

  /// The quick answer, which soon holds for most segments.
  bool all() const { return missing_ == 0; }

  bool all(std::uint64_t offset, std::uint64_t bytes) const {
    std::uint64_t gaps = 0;
    for_each_word(offset, bytes, [&](auto index, auto bits) { gaps |= bits & ~word(index); });
    return gaps == 0;
  }

  bool none(std::uint64_t offset, std::uint64_t bytes) const {
    std::uint64_t marks = 0;
    for_each_word(offset, bytes, [&](auto index, auto bits) { marks |= bits & word(index); });
    return marks == 0;
  }

  void mark(std::uint64_t offset, std::uint64_t bytes) {
    if (all()) return;
    for_each_word(offset, bytes, [&](auto index, auto bits) { set(index, words_[index] | bits); });
  }

  std::uint64_t word(std::uint64_t index) const {
    return words_.empty() ? UINT64_MAX : words_[index];
  }

  void set(std::uint64_t index, std::uint64_t bits) {
    if (words_.empty() || words_[index] == bits) return;
    missing_ += std::popcount(std::exchange(words_[index], bits)) - std::popcount(bits);
  }

 private:
  Storage<std::uint64_t> words_;
  std::uint64_t missing_ = 0;
};

}  // namespace sim::machine
