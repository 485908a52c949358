#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "sim/core/lines.hpp"
#include "sim/core/request.hpp"

namespace sim::machine {

/// The asynchronous copies into a block's shared memory that nobody has waited for yet. Their data
/// is there at once, but on a GPU it need not be. Threads are counted within the block.
class CopiesInFlight {
 public:
  struct Copy {
    Segment* segment = nullptr;
    std::uint64_t offset = 0;
    std::uint64_t bytes = 0;
    const Access* access = nullptr;
    std::uint32_t thread = 0;
    std::uint32_t age = 0;  ///< How often its thread has committed a group since it started.
    Address barrier = 0;    ///< The `mbarrier` that will tell of its end, if any.
    std::uint32_t wait_line = no_index;  ///< The last wait that did not cover it.
    bool was_committed = false;          ///< By the time of that wait.
  };

  void start(Quota& quota, const Copy& copy);
  void commit(std::uint32_t thread);
  /// The thread's copies so far will arrive at this barrier.
  void tie_to(Address barrier, std::uint32_t thread);

  /// Ends the thread's copies that have at least this age, and returns them.
  std::vector<Copy> wait_for_groups(std::uint32_t thread, std::uint32_t age, std::uint32_t line);
  void wait_for(Address barrier);

  /// The copy that is filling this byte, or null.
  const Copy* find(const Segment& segment, std::uint64_t offset) const;
  void clear();

 private:
  template <class Test>
  std::vector<Copy> end_where(std::vector<Copy>& copies, Test test);

  std::map<std::uint32_t, std::vector<Copy>> by_thread_;
  std::size_t count_ = 0;
  std::size_t tied_ = 0;  ///< How many have a barrier.
};

/// What to tell somebody who used the copy's bytes too early.
const char* advice_for(const CopiesInFlight::Copy& copy);

}  // namespace sim::machine
