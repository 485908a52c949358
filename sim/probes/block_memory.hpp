#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "sim/core/request.hpp"

// What the race check remembers of a running block, beyond the shadow memory.
namespace sim::machine {

/// Stores of a value that another thread had stored already, which leave the cell's record alone.
class Agreements {
 public:
  /// Lanes of one warp, and when the first of them stored.
  struct Stores {
    Lanes lanes = 0;
    std::uint32_t time = 0;
    Charge charge;
  };

  /// `since` is when the cell got its value. Older stores were of another one.
  void add(Quota& quota, Address cell, std::uint32_t warp, Lanes lanes, std::uint32_t time,
           std::uint32_t since) {
    Stores& stores = stores_[{cell, warp}];
    if (stores.lanes == 0 || stores.time < since) stores = {0, time, Charge(quota, 96)};
    stores.lanes |= lanes;
  }

  /// Whether `test` holds for the record of any such store.
  template <class Test>
  bool any_of(Address cell, std::uint32_t since, Test test) const {
    for (auto at = stores_.lower_bound({cell, 0}); at != stores_.end() && at->first.first == cell;
         ++at) {
      const Stores& stores = at->second;
      for (const int lane : EachLane(stores.time < since ? 0 : stores.lanes)) {
        if (test(AccessRecord{at->first.second + lane, stores.time, 0})) return true;
      }
    }
    return false;
  }

 private:
  std::map<std::pair<Address, std::uint32_t>, Stores> stores_;  ///< By cell and first thread.
};

/// The latest flags that a block has read, and which blocks had set them.
class Signals {
 public:
  struct Signal {
    Address flag = 0;
    std::uint32_t sender = 0;
    std::uint32_t set_by = 0;  ///< The access that wrote it.
    std::uint32_t time = 0;
 bool is_ticket = false;
 bool may_be_data = false;  ///< A branch depends on it, but no waiting and no further flag.
  };

  void add(const Signal& signal) {
    constexpr std::size_t kept = 64;
    if (signals_.size() < kept) signals_.emplace_back();
    signals_[count_++ % kept] = signal;
  }

  /// Whether the block has read this flag since then, and so has seen what was done to it before.
  bool has_read(Address flag, std::uint32_t since) const {
    return std::ranges::any_of(signals_, [&](const Signal& signal) { return signal.flag == flag && signal.time >= since; });
  }

  /// The signal from that block after which a cell is read, or null. There is none if the cell is a
  /// flag itself, or was written just as one was.
  const Signal* before(Address cell, std::uint32_t sender, std::uint32_t written_by) const {
    const bool decides = std::ranges::find(signals_, cell, &Signal::flag) != signals_.end();
    const Signal* found = nullptr;
    for (const Signal& signal : signals_) {
      if (!signal.may_be_data && (signal.flag == cell || (decides && signal.set_by == written_by)))
        return nullptr;
      if (found == nullptr && signal.sender == sender && !(decides && signal.may_be_data))
        found = &signal;
    }
    return found;
  }

 private:
  std::vector<Signal> signals_;
  std::size_t count_ = 0;
};

}  // namespace sim::machine
