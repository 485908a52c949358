#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/core/lanes.hpp"
#include "sim/core/lines.hpp"
#include "sim/core/memory.hpp"
#include "sim/probes/doubts.hpp"
#include "sim/probes/race_advice.hpp"
#include "sim/report.hpp"

namespace sim::machine {

/// A thread at a source line.
struct Site {
  std::uint64_t block = 0;
  std::uint32_t thread = 0;
  std::uint32_t line = no_index;
};

/// Thrown to end a launch early.
struct Halt {
  Stop stop;
};

/// The position in `shape` that comes `index`-th, counting along x first.
Dim3 position_in(Dim3 shape, std::uint64_t index);

/// A hazard, or a note.
struct Finding {
  HazardKey key;
  Hazard hazard;
  bool is_note = false;
  Cure cure = {};  ///< Of a race.
};

/// Two accesses of which neither happens before the other.
struct Race {
  Site site;
  bool writes = false;
  Site earlier;
  bool wrote = false;
  Cure cure = {};
};

/// Puts the bugs of one launch into words, once for each kind and pair of lines. Those about a
/// value that was read return their key, for `Doubts`.
class Hazards {
 public:
  Hazards(const LineTable& lines, Dim3 grid, Dim3 block, bool checks)
      : lines_(lines), grid_(grid), block_(block), checks_(checks) {}

  HazardKey uninitialised_read(Site site, const Segment& segment, Region bytes);
  HazardKey race(const Race& race, const Segment& segment, std::uint64_t offset);
  /// `wait_line` is that of a wait which did not cover the copy, or `no_index`.
  HazardKey copy_in_flight(Site site, Site copier, std::uint32_t wait_line, const char* advice,
                           const Segment& segment, std::uint64_t offset);
  HazardKey read_from_absent_lane(Site site, int lane, Lanes mask);
  void lane_not_named(Site site, Lanes mask);
  void lane_went_past(Site waiting, int lane);
  void barrier_skipped(Site waiting, Site gone);
  void barriers_differ(Site site, Site other);

  // These end the launch.
  [[noreturn]] void out_of_bounds(Site site, const Access& access, Address address,
                                  const Segment* nearest, bool was_allocated);
  [[noreturn]] void misaligned(Site site, const Segment& segment, Region bytes);
  [[noreturn]] void lane_never_arrives(Site waiting, Site other);
  [[noreturn]] void barrier_never_completes(Site waiting, Site other);
  [[noreturn]] void deadlock(Site site, bool reads_memory, std::uint64_t unstarted_blocks);
  /// The message goes on from the thread's name: "divided by zero."
  [[noreturn]] void stop(StopKind kind, Site site, const std::string& message) const;

  std::vector<Finding> take() { return std::move(found_); }

 private:
  Finding* find(const HazardKey& key);
  bool is_new(const HazardKey& key);
  Hazard& add(HazardKind kind, Site site, Site other, const std::string& what, std::string advice);
  std::string name(Site site) const;

  const LineTable& lines_;
  Dim3 grid_;
  Dim3 block_;
  bool checks_;
  std::vector<Finding> found_;
};

}  // namespace sim::machine
