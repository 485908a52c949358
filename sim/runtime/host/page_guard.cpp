#include "sim/runtime/host/page_guard.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <iterator>

namespace sim::runtime {
namespace {

/// Each takes a few system calls per launch.
constexpr std::size_t most_watches = 64;

void protect(Region pages, int allowed) {
  if (pages.bytes > 0) mprotect(pointer_to(pages.address), pages.bytes, allowed);
}

void protect_within(const PageGuard::Watch& watch, Region pages) {
  protect(common_part(pages_of(watch.being_read), pages), PROT_READ);
  protect(common_part(pages_of(watch.being_written), pages), PROT_NONE);
  protect(common_part(pages_of(watch.unwritten), pages), PROT_NONE);
}

Region without_written_ends(Region region) {
  const auto is_written = [](Address word) {
    return std::memcmp(pointer_to(word), &unwritten_word, 4) != 0;
  };
  while (region.bytes > 0 && is_written(region.end() - 4)) region.bytes -= 4;
  while (region.bytes > 0 && is_written(region.address))
    region = {region.address + 4, region.bytes - 4};
  return region;
}

}  // namespace

Region pages_of(Region bytes) {
  if (bytes.bytes == 0) return {};
  const Address first = bytes.address / page_bytes() * page_bytes();
  return {first, (bytes.end() - first + page_bytes() - 1) / page_bytes() * page_bytes()};
}

Region common_part(Region a, Region b) {
  const Address first = std::max(a.address, b.address);
  return {first, std::max(first, std::min(a.end(), b.end())) - first};
}

Region hull(Region a, Region b) {
  if (a.bytes == 0 || b.bytes == 0) return a.bytes == 0 ? b : a;
  const Address first = std::min(a.address, b.address);
  return {first, std::max(a.end(), b.end()) - first};
}

PageGuard::Watch* PageGuard::watch_on(const Allocation& allocation) {
  const Region region = allocation.region;
  if (!allocation.host_can_touch()) return nullptr;
  if (watches_.size() == most_watches && !watches_.contains(region.address)) return nullptr;
  Region pages = pages_of(region);
  if (!allocation.owns_pages()) {
    // The program's own memory shares its first and last page with who knows what.
    const Address first = pages_of({region.address - 1, 1}).end();
    pages = {first, std::max(first, pages_of({region.end(), 1}).address) - first};
  }
  return &watches_.try_emplace(region.address, Watch{pages}).first->second;
}

void PageGuard::add(Allocations& allocations, const Footprint& footprint) {
  for (std::size_t use = 0; use < footprint.regions.size(); ++use) {
    const std::vector<Region>& regions = footprint.regions[use];
    for (auto first = regions.begin(); first != regions.end();) {
      const Allocation* allocation = allocations.holding(first->address);
      const Address end = allocation == nullptr ? first->end() : allocation->region.end();
      const auto last = std::ranges::lower_bound(first, regions.end(), end, {}, &Region::address);
      if (Watch* watch = allocation == nullptr ? nullptr : watch_on(*allocation)) {
        Region& part = Footprint::writes(use) ? watch->being_written : watch->being_read;
        part = hull(part, hull(*first, *std::prev(last)));
      }
      first = last;
    }
  }
}

void PageGuard::add_unwritten(const Allocation& allocation) {
  Watch* watch = watch_on(allocation);
  if (watch != nullptr)
    watch->unwritten = {allocation.region.address, allocation.region.bytes / 4 * 4};
}

void PageGuard::clear_jobs() {
  for (auto& [base, watch] : watches_) watch.being_read = watch.being_written = {};
}

void PageGuard::forget(const Allocation& allocation) { watches_.erase(allocation.region.address); }

void PageGuard::raise() {
  for (auto& [base, watch] : watches_) watch.unwritten = without_written_ends(watch.unwritten);
  std::erase_if(watches_, [](const auto& entry) {
    const Watch& watch = entry.second;
    return watch.being_read.bytes + watch.being_written.bytes + watch.unwritten.bytes == 0;
  });
  for (const auto& [base, watch] : watches_) protect_within(watch, watch.pages);
}

void PageGuard::lower() {
  for (const auto& [base, watch] : watches_) protect(watch.pages, PROT_READ | PROT_WRITE);
}

const PageGuard::Watch* PageGuard::at(Address address) const {
  const auto after = watches_.upper_bound(address);
  if (after == watches_.begin()) return nullptr;
  const Watch& watch = std::prev(after)->second;
  return watch.pages.holds(address) ? &watch : nullptr;
}

void PageGuard::open(Region bytes) const {
  auto entry = watches_.upper_bound(bytes.address);
  if (entry != watches_.begin()) --entry;
  for (; entry != watches_.end() && entry->first < bytes.end(); ++entry) {
    protect(common_part(pages_of(bytes), entry->second.pages), PROT_READ | PROT_WRITE);
  }
}

void PageGuard::close(Address address) const {
  if (const Watch* watch = at(address)) protect_within(*watch, pages_of({address, 1}));
}

}  // namespace sim::runtime
