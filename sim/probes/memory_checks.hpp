#pragma once

#include "sim/core/request.hpp"
#include "sim/probes/happens_before.hpp"
#include "sim/probes/hazards.hpp"

namespace sim::machine {

/// Finds reads of uninitialised memory, and race conditions. Two accesses to a byte are a data
/// race if they come from different threads, one of them writes, neither happens before the other,
/// and they are not both atomic.
class MemoryChecks {
 public:
  MemoryChecks(HappensBefore& happens_before, Hazards& hazards, Quota& quota)
      : happens_before_(happens_before), hazards_(hazards), quota_(quota) {}

  /// `unchanged` are the lanes that wrote the value which was there already.
  void check(WarpSync& warp, const Request& request, Lanes unchanged);

 private:
  void check_written(const WarpSync& warp, const Request& request);
  void check_races(const WarpSync& warp, const Request& request, Lanes unchanged);

  HappensBefore& happens_before_;
  Hazards& hazards_;
  Quota& quota_;
};

}  // namespace sim::machine
