#pragma once

#include "sim/core/request.hpp"
#include "sim/probes/hazards.hpp"
#include "sim/probes/ordering.hpp"

namespace sim::machine {

/// Finds reads of memory that nothing has written, and races. Two accesses to a byte race if they
/// come from different threads, one of them writes, neither is known to come first, and they are
/// not both atomic.
class MemoryChecks {
 public:
  MemoryChecks(Ordering& ordering, Hazards& hazards, Meter& meter)
      : ordering_(ordering), hazards_(hazards), meter_(meter) {}

  /// `unchanged` are the lanes that wrote the value which was there already.
  void check(WarpOrdering& warp, const Request& request, Lanes unchanged);

 private:
  void check_written(const WarpOrdering& warp, const Request& request);
  void check_races(const WarpOrdering& warp, const Request& request, Lanes unchanged);

  Ordering& ordering_;
  Hazards& hazards_;
  Meter& meter_;
};

}  // namespace sim::machine
