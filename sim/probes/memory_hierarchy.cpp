#include "sim/probes/memory_hierarchy.hpp"

#include <algorithm>
#include <bit>

namespace sim::machine {
namespace {

constexpr std::uint32_t sector_bytes = 32;
constexpr std::uint32_t sectors_per_line = 4;
constexpr std::uint32_t banks = 32;
constexpr std::uint32_t bank_bytes = 4;
constexpr std::uint32_t l1_bytes = 128 * 1024;

constexpr std::uint32_t divide_up(std::uint32_t a, std::uint32_t b) { return (a + b - 1) / b; }

/// Up to a warp's worth of different numbers. Most arrive in order, which needs no search.
class Distinct {
 public:
  /// Whether the number is new.
  bool add(std::uint64_t number) {
    if (size_ == 0 || number > largest_) {
      largest_ = number;
    } else if (number >= smallest_ &&
               (number == numbers_[size_ - 1] || std::find(begin(), end(), number) != end())) {
      return false;
    }
    smallest_ = std::min(smallest_, number);
    numbers_[size_++] = number;
    return true;
  }
  void assign_range(std::uint64_t first, std::uint64_t last) {
    size_ = static_cast<std::uint32_t>(last - first + 1);
    for (std::uint32_t index = 0; index < size_; ++index) numbers_[index] = first + index;
  }
  std::uint32_t size() const { return size_; }
  const std::uint64_t* begin() const { return numbers_.data(); }
  const std::uint64_t* end() const { return numbers_.data() + size_; }

 private:
  WideRow numbers_;  // Left uninitialised: this is made for every request.
  std::uint64_t smallest_ = UINT64_MAX;
  std::uint64_t largest_ = 0;
  std::uint32_t size_ = 0;
};

/// Collects the sectors of a request, and returns how many different bytes it touches.
/// No lane's access straddles two sectors, because each is aligned to its size.
std::uint32_t find_sectors(const Request& request, Distinct& sectors) {
  if (request.pattern == Request::consecutive) {
    const Address first = request.physical_address(first_lane(request.lanes));
    const Address last = request.physical_address(last_lane(request.lanes));
    sectors.assign_range(first / sector_bytes, last / sector_bytes);
    return static_cast<std::uint32_t>(last - first) + request.bytes;
  }
  Distinct addresses;
  for (const int lane : EachLane(request.representatives())) {
    const Address address = request.physical_address(lane);
    if (addresses.add(address)) sectors.add(address / sector_bytes);
  }
  return addresses.size() * request.bytes;
}

}  // namespace

void Cache::reset(std::uint32_t bytes) {
  generation_ += std::uint64_t{1} << 44;
  const std::size_t sets = std::bit_floor(std::max(bytes / sector_bytes, 1U));
  if (tags_.size() != sets || generation_ == 0) tags_.assign(sets, 0);
}

void MemoryHierarchy::start_launch(const Options& options, bool cold_cache) {
  latencies_ = options.latencies;
  l1_.resize(options.multiprocessors);
  for (Cache& l1 : l1_) l1.reset(l1_bytes);
  if (cold_cache || l2_bytes_ != options.l2_bytes || l2_bytes_ == 0) l2_.reset(options.l2_bytes);
  l2_bytes_ = options.l2_bytes;
  dram_sectors_ = 0;
  if (!atomic_requests_.empty()) atomic_requests_ = {};
}

std::uint32_t MemoryHierarchy::measure(const Request& request, std::uint32_t multiprocessor,
                                       Counts& counts, Work& work) {
  if (request.access->kind == Access::atomic) {
    counts.atomics += count_lanes(request.lanes);
  }
  switch (request.segment->space) {
    case Space::global:
      return measure_global(request, l1_[multiprocessor], counts, work);
    case Space::shared:
      return measure_shared(request, counts, work);
    default:  // Constant memory answers one address at a time.
      return request.pattern == Request::same ? latencies_.arithmetic : latencies_.l2;
  }
}

std::uint32_t MemoryHierarchy::measure_global(const Request& request, Cache& l1, Counts& counts,
                                              Work& work) {
  const Access& access = *request.access;
  Distinct sectors;
  // A warp's access to several allocations is one request, and in one they could share sectors.
  const std::uint32_t earlier = request.is_first ? 0 : bytes_so_far_;
  bytes_so_far_ = earlier + find_sectors(request, sectors);
  const std::uint32_t fewest =
      divide_up(bytes_so_far_, sector_bytes) - divide_up(earlier, sector_bytes);
  if (access.kind == Access::load) {
    counts.load_requests += request.is_first ? 1 : 0;
    counts.load_sectors += sectors.size();
    counts.ideal_load_sectors += fewest;
  } else if (access.kind == Access::store) {
    counts.store_requests += request.is_first ? 1 : 0;
    counts.store_sectors += sectors.size();
    counts.ideal_store_sectors += fewest;
  }

  // L1 is not coherent, so only plain loads can be answered from it.
  const bool may_hit_l1 = access.kind == Access::load && access.scope != Scope::device;
  // Lanes that update one address do so one after the other.
  const bool take_turns = access.kind == Access::atomic && request.pattern == Request::same &&
                          !access.is_warp_aggregated;
  const std::uint32_t turns = take_turns ? count_lanes(request.lanes) : 1;
  std::uint32_t lines = 0;
  std::uint32_t past_l1 = 0;
  std::uint32_t past_l2 = 0;
  std::uint64_t line = 0;
  for (const std::uint64_t sector : sectors) {
    if (sector / sectors_per_line != line) ++lines;
    line = sector / sectors_per_line;
    if (may_hit_l1 && l1.touch(sector)) continue;
    ++past_l1;
    if (!l2_.touch(sector)) ++past_l2;
    if (access.kind == Access::atomic) atomic_requests_[sector] += turns;
  }
  work.l1_lines += lines;
  work.l2_sectors += past_l1;
  dram_sectors_ += past_l2;
  if (past_l2 > 0) return latencies_.dram + lines;
  return (past_l1 > 0 ? latencies_.l2 : latencies_.l1) + lines;
}

// One pass serves one word from each bank, to as many lanes as want it.
std::uint32_t MemoryHierarchy::measure_shared(const Request& request, Counts& counts,
                                              Work& work) const {
  const bool is_atomic = request.access->kind == Access::atomic;
  std::uint32_t fewest = 1;
  std::uint32_t passes = 1;
  if (request.pattern == Request::consecutive) {
    passes = fewest = divide_up(count_lanes(request.lanes) * request.bytes, banks * bank_bytes);
  } else if (request.pattern == Request::scattered || is_atomic) {
    // A wide access covers a group of banks, and aligned groups overlap wholly or not at all.
    const std::uint32_t unit = std::max(request.bytes, bank_bytes);
    const int shift = std::countr_zero(unit);
    const std::uint32_t groups = banks * bank_bytes / unit;
    std::array<std::uint8_t, banks> wanted{};
    Distinct units;
    for (const int lane : EachLane(request.lanes)) {
      const std::uint64_t index = request.offset(lane) >> shift;
      // Atomics on one word take turns too.
      if (!units.add(index) && !is_atomic) continue;
      passes = std::max<std::uint32_t>(passes, ++wanted[index & (groups - 1)]);
    }
    fewest = divide_up(units.size(), groups);
  }
  ++counts.shared_requests;
  counts.bank_conflicts += passes - fewest;
  work.shared_passes += passes;
  return latencies_.shared + (2 * (passes - 1));
}

void MemoryHierarchy::finish(Timing& timing) const {
  timing.dram_sectors = dram_sectors_;
  for (const auto& [sector, requests] : atomic_requests_) {
    timing.hottest_atomic = std::max(timing.hottest_atomic, requests);
  }
}

}  // namespace sim::machine
