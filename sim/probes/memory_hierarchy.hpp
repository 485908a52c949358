#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "sim/core/request.hpp"
#include "sim/device.hpp"

namespace sim::machine {

/// A direct-mapped cache of 32-byte sectors. It has tags, and no data.
class Cache {
 public:
  /// Makes it empty, in constant time unless the size changes.
  void reset(std::uint32_t bytes);

  /// Whether the sector was there. It is afterwards.
  bool touch(std::uint64_t sector) {
    // Neighbouring sectors stay neighbours, and allocations start at unrelated places.
    const std::uint64_t set = sector + (hash_combine(0, sector >> 17) >> 40);
    std::uint64_t& tag = tags_[set & (tags_.size() - 1)];
    const bool hit = tag == (sector | generation_);
    tag = sector | generation_;
    return hit;
  }

 private:
  std::vector<std::uint64_t> tags_;
  std::uint64_t generation_ = 0;  ///< In the bits that no sector's number uses.
};

/// Measures requests to memory: their coalescing, bank conflicts, cache misses and latency.
class MemoryHierarchy {
 public:
  void start_launch(const Options& options, bool cold_cache);

  /// Adds a request to the counts, and returns its latency.
  std::uint32_t measure(const Request& request, std::uint32_t multiprocessor, Counts& counts,
                        Work& work);

  void finish(Timing& timing) const;

 private:
  std::uint32_t measure_global(const Request& request, Cache& l1, Counts& counts, Work& work);
  std::uint32_t measure_shared(const Request& request, Counts& counts, Work& work) const;

  Latencies latencies_;
  std::vector<Cache> l1_;
  Cache l2_;
  std::uint32_t l2_bytes_ = 0;
  std::uint32_t bytes_so_far_ = 0;  ///< Of the instruction that is being measured.
  std::uint64_t dram_sectors_ = 0;
  std::unordered_map<std::uint64_t, std::uint64_t> atomic_requests_;  ///< By sector.
};

}  // namespace sim::machine
