#include "sim/runtime/host/allocations.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <iterator>
#include <new>

namespace sim::runtime {
namespace {

constexpr std::size_t frees_remembered = 4096;

/// With a page to spare, so that an index just past the end does not land in a neighbour.
std::size_t mapped_bytes(std::size_t bytes) { return bytes + page_bytes(); }

}  // namespace

void Allocations::remove(Address base, CallSite freed) {
  Allocation& gone = freed_.emplace_back(live_.extract(base).mapped());
  gone.freed = freed;
  if (gone.owns_pages()) {
    // This gives the memory back, but keeps the addresses from being used again.
    const void* const kept = mmap(pointer_to(base), mapped_bytes(gone.region.bytes), PROT_NONE,
                                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0);
    if (kept == MAP_FAILED) throw std::bad_alloc();
  }
  if (gone.origin == Allocation::registered) freed_.pop_back();  // The program still has it.
  if (freed_.size() <= frees_remembered) return;
  const Region oldest = freed_.front().region;
  if (freed_.front().owns_pages()) munmap(pointer_to(oldest.address), mapped_bytes(oldest.bytes));
  freed_.pop_front();
}

Allocation* Allocations::holding(Address address) {
  const auto after = live_.upper_bound(address);
  if (after == live_.begin()) return nullptr;
  Allocation& before = std::prev(after)->second;
  return before.region.holds(address) ? &before : nullptr;
}

const Allocation* Allocations::nearest(Address address) const {
  const Allocation* best = nullptr;
  std::uint64_t least = 1 << 21;
  const auto consider = [&](const Allocation& allocation, std::uint64_t distance) {
    if (distance >= least) return;
    least = distance;
    best = &allocation;
  };
  const auto after = live_.upper_bound(address);
  if (after != live_.begin()) {
    const Allocation& before = std::prev(after)->second;
    consider(before, address - std::min(address, before.region.end()));
  }
  if (after != live_.end()) consider(after->second, after->first - address);
  return best;
}

const Allocation* Allocations::once_holding(Address address) const {
  const auto found = std::ranges::find_if(
      freed_, [&](const Allocation& allocation) { return allocation.region.holds(address); });
  return found == freed_.end() ? nullptr : &*found;
}

std::byte* map_pages(std::size_t bytes) {
  void* pages = mmap(nullptr, mapped_bytes(bytes), PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return pages == MAP_FAILED ? nullptr : static_cast<std::byte*>(pages);
}

std::uint64_t page_bytes() {
  static const auto bytes = static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
  return bytes;
}

bool is_mapped(Address address) {
  // Advice that changes nothing, and fails where nothing is mapped.
  return madvise(pointer_to(address - (address % page_bytes())), 1, MADV_NORMAL) == 0;
}

}  // namespace sim::runtime
