#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "sim/core/lanes.hpp"
#include "sim/core/lines.hpp"
#include "sim/core/memory.hpp"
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

/// Why neither of two accesses happens before the other.
enum class MissingSync : std::uint8_t { within_warp, between_warps, no_release, no_acquire };

/// Puts the bugs of one launch into words, once for each kind and pair of lines.
class Hazards {
 public:
  Hazards(const LineTable& lines, Dim3 grid, Dim3 block, bool checks)
      : lines_(lines), grid_(grid), block_(block), checks_(checks) {}

  void uninitialised_read(Site site, const Segment& segment, std::uint64_t offset);
  void race(Site site, bool writes, Site earlier, bool wrote, MissingSync missing,
            const Segment& segment, std::uint64_t offset);
  void lane_not_named(Site site, Lanes mask);
  void lane_went_past(Site waiting, int lane);
  void read_from_absent_lane(Site site, int lane, Lanes mask);
  void barrier_skipped(Site waiting, Site gone);
  void barriers_differ(Site site, Site other);

  // These end the launch.
  [[noreturn]] void out_of_bounds(Site site, const Access& access, Address address,
                                  const Segment* nearest);
  [[noreturn]] void lane_never_arrives(Site waiting, Site other);
  [[noreturn]] void barrier_never_completes(Site waiting, Site other);
  [[noreturn]] void deadlock(Site site, bool reads_memory, std::uint64_t unstarted_blocks);
  /// The message goes on from the thread's name: "divided by zero."
  [[noreturn]] void stop(StopKind kind, Site site, const std::string& message) const;

  std::vector<Hazard> take() { return std::move(found_); }

 private:
  bool is_new(HazardKind kind, Site site, Site other = {});
  void add(HazardKind kind, Site site, Site other, std::string message);
  [[noreturn]] void stop_with(StopKind stop, HazardKind kind, Site site, Site other,
                              const std::string& message);
  std::string name(Site site) const;

  const LineTable& lines_;
  Dim3 grid_;
  Dim3 block_;
  bool checks_;
  std::vector<std::tuple<HazardKind, std::uint32_t, std::uint32_t>> seen_;
  std::vector<Hazard> found_;
};

}  // namespace sim::machine
