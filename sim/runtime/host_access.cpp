#include "sim/runtime/host_access.hpp"

#include <fmt/format.h>

#include "sim/runtime/findings.hpp"
#include "sim/runtime/host/causes.hpp"

namespace sim::runtime {
namespace {

const char* verb(bool writes) { return writes ? "writes" : "reads"; }

std::vector<Overlap> unfinished_work_on(Region bytes, bool writes) {
  Footprint footprint;
  footprint.regions[writes ? Footprint::written : Footprint::read] = {bytes};
  return context().timeline.overlaps(context().timeline.host(), footprint);
}

void report_missing_wait(const HostAccess& access, const Overlap& overlap,
                         const Allocation& allocation) {
  const Job& job = *overlap.job;
  // A kernel can talk to the host as it runs, through atomics or volatile.
  const bool may_be_handed_over = !job.footprint.regions[Footprint::written_atomically].empty() &&
      (job.footprint.has_system_scope || (allocation.type == cudaMemoryTypeHost && Footprint::is_atomic(overlap.use)));
  report(
      {.kind = HazardKind::missing_wait,
       .source = access.site().line(),
       .other = job.site.line(),
       .message = fmt::format("The host {} byte {} of {}, which {} {}, without having waited for "
                              "that.",
                              verb(access.writes), overlap.address - allocation.region.address,
                              describe(allocation), job.name, verb(Footprint::writes(overlap.use))),
       .advice = may_be_handed_over
                     ? "The kernel has atomics that may be meant for the host, and may order the two."
                     : "A launch or an asynchronous copy returns before its work is done. Call "
                       "cudaDeviceSynchronize() first, or wait for its stream.",
       .other_role = "this may still be running"},
      may_be_handed_over ? Level::note : Level::hazard);
}

void report_unwritten(const HostAccess& access, Address word, const Allocation& allocation) {
  const CallSite site = access.site();
  Hazard hazard = {
      .kind = HazardKind::uninitialised_read,
      .source = site.line(),
      .message = fmt::format("The host reads byte {} of {}, which nothing has written.",
                             word - allocation.region.address, describe(allocation))};
  blame_writer(hazard, allocation, word);
  // The C library only copies it somewhere, where it may never be used.
  report(hazard, site.is_own() && !access.is_call ? Level::hazard : Level::note);
}

}  // namespace

bool check_host_access(const HostAccess& access) {
  PageGuard& guard = context().guard;
  const Address address = access.bytes.address;
  const PageGuard::Watch* watch = guard.at(address);
  const Allocation* allocation = context().allocations.holding(address);
  guard.open(access.bytes);
  if (allocation == nullptr) return false;

  if (const auto overlaps = unfinished_work_on(access.bytes, access.writes); !overlaps.empty()) {
    report_missing_wait(access, overlaps.front(), *allocation);
    guard.open(allocation->region);
    return false;
  }
  const Region page = pages_of({address, 1});
  bool has_unwritten = false;
  if (watch != nullptr && !access.writes) {
    const auto gaps = device().unwritten(common_part(watch->unwritten, hull(page, access.bytes)));
    if (const auto first = first_shared(gaps, {access.bytes})) {
      report_unwritten(access, *first, *allocation);
      guard.open(allocation->region);
      return false;
    }
    has_unwritten = !gaps.empty();
  }
  return has_unwritten || !unfinished_work_on(page, true).empty();
}

void report_crash(const HostAccess& access, bool is_on_stack) {
  const Address address = access.bytes.address;
  Hazard hazard = {.kind = HazardKind::host_crash,
                   .source = access.site().line(),
                   .message = fmt::format("Host code {} address {:#x}, and crashes.",
                                          verb(access.writes), address),
                   .advice = "A pointer was never set, or an index is far out."};
  const auto touches = [&](const std::string& what, CallSite site, const char* role,
                           const char* advice) {
    hazard.message = fmt::format("Host code {} {}, and crashes.", verb(access.writes), what);
    hazard.other = site.line();
    hazard.other_role = role;
    hazard.advice = advice;
  };
  const Allocation* live = context().allocations.nearest(address);
  if (const Allocation* freed = context().allocations.once_holding(address);
      freed != nullptr && freed->host_can_touch()) {
    touches("memory that has been freed", freed->freed, "freed here",
            "Free it after its last use.");
  } else if (freed != nullptr || (live != nullptr && !live->host_can_touch())) {
    touches(
        "device memory", (freed != nullptr ? freed : live)->allocated, "allocated here",
        "Only kernels can follow a device pointer, and only cudaFree can free it. Move the "
        "values with cudaMemcpy, or allocate with cudaMallocManaged, which both sides can use.");
  } else if (address < page_bytes() * 16) {
    touches("through a null pointer", {}, "", "An allocation failed, or never ran.");
  } else if (is_on_stack) {
    touches("past the end of its stack", {}, "",
            "A local array of more than a few megabytes does not fit there: use std::vector. Or a "
            "recursion does not end.");
  } else if (current_call().name != nullptr) {
    hazard.source = call_site().line();
    hazard.message = fmt::format("{} {} the host's address {:#x}, and crashes.",
                                 current_call().name, verb(access.writes), address);
    hazard.advice =
        "The host's array is smaller than the size given, or its pointer was never set.";
  }
  report(hazard);
}

}  // namespace sim::runtime
