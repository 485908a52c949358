#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sim {

/// A size or a position in up to three dimensions.
struct Dim3 {
  std::uint32_t x = 1, y = 1, z = 1;
  std::uint64_t count() const { return std::uint64_t{x} * y * z; }
  bool operator==(const Dim3&) const = default;
};

/// The innermost frame outside the toolkit's own headers. Line 0: the PTX does not say.
struct SourceLine {
  std::string file;
  std::uint32_t line = 0;
  bool operator==(const SourceLine&) const = default;
};

/// What warps did. A warp instruction is one PTX instruction run once, by any number of lanes.
struct Counts {
  std::uint64_t warp_instructions = 0;
  std::uint64_t lane_instructions = 0;   ///< A lane that is predicated off counts, as in Nsight.
  std::uint64_t load_requests = 0;       ///< Warp instructions that loaded from global memory.
  std::uint64_t load_sectors = 0;        ///< The 32-byte sectors that they touched.
  std::uint64_t ideal_load_sectors = 0;  ///< The fewest sectors that could hold the same bytes.
  std::uint64_t store_requests = 0;
  std::uint64_t store_sectors = 0;
  std::uint64_t ideal_store_sectors = 0;
  std::uint64_t shared_requests = 0;
  std::uint64_t bank_conflicts = 0;  ///< Passes over shared memory beyond the fewest possible.
  std::uint64_t atomics = 0;         ///< Read-modify-writes, one per lane.
  std::uint64_t barriers = 0;        ///< Arrivals of a warp at a block barrier.
  /// Warp instructions in iterations of a spin loop that found nothing new. How many there are
  /// depends on the schedule and not on the kernel, so they are in no other count.
  std::uint64_t polling_instructions = 0;

  /// The mean number of lanes per warp instruction, 0 to 32.
  double active_lanes() const {
    if (warp_instructions == 0) return 0;
    return static_cast<double>(lane_instructions) / static_cast<double>(warp_instructions);
  }

  /// Every count, for code that treats them all alike.
  static constexpr auto fields() {
    return std::array{&Counts::warp_instructions,
                      &Counts::lane_instructions,
                      &Counts::load_requests,
                      &Counts::load_sectors,
                      &Counts::ideal_load_sectors,
                      &Counts::store_requests,
                      &Counts::store_sectors,
                      &Counts::ideal_store_sectors,
                      &Counts::shared_requests,
                      &Counts::bank_conflicts,
                      &Counts::atomics,
                      &Counts::barriers,
                      &Counts::polling_instructions};
  }

  Counts& operator+=(const Counts& other) {
    for (const auto field : fields()) this->*field += other.*field;
    return *this;
  }
  bool operator==(const Counts&) const = default;
};

/// The counts of one source line.
struct LineCounts {
  SourceLine source;
  Counts counts;
};

/// One thread of a launch, as `blockIdx` and `threadIdx`.
struct ThreadId {
  Dim3 block;
  Dim3 thread;
};

/// What the checks find. The last three are always notes.
enum class HazardKind : std::uint8_t {
  out_of_bounds,
  uninitialised_read,
  race,
  bad_mask,
  divergent_barrier,
  deadlock,
  misaligned,
  missing_wait,
  failed_call,
  lost_output,
  host_crash,
  partial_copy,
  leak,
  timing,
};

/// The name of a kind in reports: `out-of-bounds`, `race` and so on.
constexpr std::string_view name_of(HazardKind kind) {
  constexpr std::string_view names[] = {
      "out-of-bounds", "uninitialised-read", "race",         "bad-mask",    "divergent-barrier",
      "deadlock",      "misaligned",         "missing-wait", "failed-call", "lost-output",
      "host-crash",    "partial-copy",       "leak",         "timing"};
  return names[static_cast<int>(kind)];
}

/// A range of global memory.
struct Region {
  std::uint64_t address = 0;
  std::uint64_t bytes = 0;

  std::uint64_t end() const { return address + bytes; }
  bool holds(std::uint64_t byte) const { return byte - address < bytes; }
  bool operator==(const Region&) const = default;
};

/// A line that has a part in a hazard.
struct Mention {
  SourceLine source;
  std::string role;  ///< "allocated here"
};

/// A bug that can change the result, reported once per kind and pair of lines. A note, which right
/// programs have too, has the same form.
struct Hazard {
  HazardKind kind = HazardKind::race;
  SourceLine source = {};              ///< Where it showed.
  SourceLine other = {};               ///< The earlier access of a race, or the cause; else line 0.
  std::vector<ThreadId> threads = {};  ///< The thread at `source`, then any at `other`.
  std::string message = {};            ///< What happened. It names threads, not lines.
  std::string advice = {};             ///< The cause, and what to do.
  std::string other_role = "the other access is here";
  std::vector<Mention> related = {};
  Region touched = {};  ///< The bytes of a bad access. The runtime knows their history.
};

/// The global memory that a launch or a copy touched. Each list is in order, without overlaps.
struct Footprint {
  enum Use : std::uint8_t { read, written, read_atomically, written_atomically };
  std::array<std::vector<Region>, 4> regions = {};  ///< By `Use`.
  bool has_fences = false;  ///< With atomics, these can order it with a launch that runs beside it.

  bool has_system_scope = false;  ///< Some of those are meant for the host too.

 static constexpr bool writes(std::size_t use) { return use % 2 == 1; }
  static constexpr bool is_atomic(std::size_t use) { return use >= read_atomically; }
  bool operator==(const Footprint&) const = default;
};

/// Why a launch ended before its last thread did.
enum class StopKind : std::uint8_t {
  none,
  illegal_address,     ///< Comes with an `out-of-bounds` hazard, checks on or off.
  misaligned_address,  ///< Likewise, with a `misaligned` hazard.
  trap,
  assertion,
  deadlock,  ///< Comes with a `deadlock`, `bad-mask` or `divergent-barrier` hazard.
  budget,
  stack_overflow,
  unsupported,
  out_of_memory,  ///< The simulator's own limit, `Options::memory_bytes`.
  interrupted,    ///< By Ctrl-C.
};

/// The early end of a launch.
struct Stop {
  StopKind kind = StopKind::none;
  SourceLine source;
  std::string message;
  explicit operator bool() const { return kind != StopKind::none; }
};

/// Consecutive instructions that one warp ran with the same lanes, on the same line.
struct TraceStep {
  std::uint32_t lanes = 0;  ///< Bit i is set if lane i took part.
  std::uint32_t line = 0;   ///< An index into `LaunchReport::lines`.
  std::uint32_t instructions = 0;
};

/// The life of one warp, for a lane map.
struct WarpTrace {
  std::uint64_t block = 0;  ///< Blocks count along x first.
  std::uint32_t warp = 0;   ///< Within the block.
  std::vector<TraceStep> steps;
  bool truncated = false;
};

/// What one multiprocessor was given to do, by the unit that does it. Polling is left out.
struct Work {
  std::uint64_t blocks = 0;
  std::uint64_t instructions = 0;  ///< Warp instructions, less moves that `ptxas` would remove.
  std::uint64_t integer_instructions = 0;  ///< Of those: integer, logic, compare and select.
  std::uint64_t double_instructions = 0;   ///< Of those: 64-bit floating point.
  std::uint64_t special_instructions = 0;  ///< Of those: divide, root, sine, convert, bit count.
  std::uint64_t shared_passes = 0;         ///< Passes over shared memory, and shuffles.
  std::uint64_t l1_passes = 0;             ///< Passes over L1, for global and local requests.
  std::uint64_t l2_ticks = 0;              ///< Tenths of a cycle on its link to L2.

  Work& operator+=(const Work& other) {
    for (const auto field : {&Work::blocks, &Work::instructions, &Work::integer_instructions, &Work::double_instructions,
                             &Work::special_instructions, &Work::shared_passes, &Work::l1_passes, &Work::l2_ticks}) {
      this->*field += other.*field;
    }
    return *this;
  }
};

/// The raw material of a time model.
struct Timing {
  /// The critical path: when the last warp would end if no unit were ever busy. Each warp has a
  /// clock that waits for operands (see `Latencies`), for barriers and for the flags that it reads.
  /// A block starts when a slot on a multiprocessor falls free.
  std::uint64_t path_cycles = 0;
  std::uint64_t dram_sectors = 0;     ///< Sectors that missed L2. One that comes alone counts more.
  std::uint64_t hottest_atomic = 0;   ///< The most atomics that took turns at one slice of L2.
  std::uint64_t block_slots = 0;  ///< How many such blocks the machine can run at once.
  std::uint64_t block_cycles = 0;  ///< From each block's start to its end, added up.
  std::uint64_t longest_block = 0;
  std::vector<Work> multiprocessors;  ///< One entry each.
};

/// All that one launch has to tell.
struct LaunchReport {
  std::string kernel;  ///< The name in the PTX, still mangled.
  Dim3 grid;
  Dim3 block;
 SourceLine launched_at;  ///< The runtime fills it in, for `./course sim`.
 Counts counts;
  std::vector<LineCounts> lines;  ///< Each line that ran, once.
  std::vector<Hazard> hazards;
  std::vector<Hazard> notes;
  Footprint footprint;  ///< Empty with checks off.
  std::vector<WarpTrace> traces;
  Timing timing;
  Stop stop;
  std::string output;             ///< What `printf` wrote, up to `Limits::printf_bytes`.
  std::uint64_t lost_prints = 0;  ///< The calls that found no room.
  SourceLine print_source;        ///< The last `printf` that ran.
  bool used_heap = false;         ///< It called `malloc`.
};

}  // namespace sim
