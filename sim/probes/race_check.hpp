#pragma once

#include <cstdint>

#include "sim/probes/memory_checks.hpp"

namespace sim::machine {

/// The quick half of the race check: what program order and the block's own barriers settle.
/// The loops over lanes work on a copy, which stays in the host's registers.
struct EpochCheck {
  /// Older records are of an earlier launch, or of another block's shared memory.
  std::uint32_t since;
  std::uint32_t block_first;
  std::uint32_t block_threads;
  std::uint32_t barrier;
  std::uint32_t warp_first;
  std::uint32_t last_syncwarp;
  const NarrowRow* partial_syncs;

  Distance distance(const AccessRecord& record, int lane) const {
    if (record.time < since) return Distance::ordered;
    if (record.thread - block_first >= block_threads) return Distance::blocks;
    if (record.time < barrier) return Distance::ordered;
    const std::uint32_t other = record.thread - warp_first;
    if (other >= warp_size) return Distance::warps;
    const bool apart = other != static_cast<std::uint32_t>(lane) && record.time >= last_syncwarp &&
                       (partial_syncs == nullptr || record.time >= partial_syncs[lane][other]);
    return apart ? Distance::lanes : Distance::ordered;
  }
  bool is_concurrent(const AccessRecord& record, int lane) const {
    return distance(record, lane) != Distance::ordered;
  }
};

/// Compares one request with the records of the cells that it touches, and leaves its own. Two
/// accesses to a byte are a data race if they come from different threads, one of them writes,
/// neither happens before the other, and they are not both atomic.
class RaceCheck {
 public:
  RaceCheck(MemoryChecks& checks, const WarpSync& warp, const Request& request);

  /// `unchanged` are the lanes that wrote the value which was there already.
  void run(Lanes unchanged);
  /// Leaves the record of a write, and compares nothing.
  void record_write();

 private:
  // race_check.cpp: keeping the records.
  void prepare_shadow(bool for_others);
  template <class Visit>
  void for_each_cell(Lanes lanes, Visit visit) const;
  void read(Lanes lanes);
  void write(Lanes lanes, Lanes unchanged);
  void write_beside_others(std::uint64_t cell, int lane);
  void agree(std::uint64_t cell, int lane);
  void remember(const EpochCheck& epochs, std::uint64_t cell, int lane, const AccessRecord& record);
  void add_to_crowd(std::uint64_t cell, const AccessRecord& record);
  template <class Visit>
  void for_each_other(std::uint64_t cell, int lane, Visit visit) const;
  void compare_read(std::uint64_t cell, int lane);
  void note_signals();

  // race_verdict.cpp: the slow half, for two accesses that no barrier has ordered.
  bool happens_before(const AccessRecord& earlier, int lane) const;
  bool is_agreed_on(std::uint64_t cell, int lane) const;
  /// Whether the two race.
  bool examine(const AccessRecord& earlier, std::uint64_t cell, int lane, bool writes) const;
  void report(const Race& race, const AccessRecord& earlier, std::uint64_t cell, int lane) const;

  Address address_of(std::uint64_t cell) const {
    return request_.segment->physical_base + (cell << shadow_.cell_shift);
  }
  AccessRecord record_of(int lane, std::uint32_t flags) const {
    return {record_.thread + lane, record_.time, record_.about | flags};
  }

  MemoryChecks& checks_;
  const WarpSync& warp_;
  const Request& request_;
  const Access& access_;
  ShadowMemory& shadow_;
  EpochCheck epochs_;
  AccessRecord record_;
  std::uint32_t& room_in_crowds_;
  bool keeps_crowds_;
};

}  // namespace sim::machine
