#include "sim/probes/hazards.hpp"

#include <cxxabi.h>
#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace sim::machine {
namespace {

constexpr std::size_t max_hazards = 50;

std::string describe(Dim3 shape, std::uint64_t index) {
  const Dim3 at = position_in(shape, index);
  if (shape.z > 1) return fmt::format("({}, {}, {})", at.x, at.y, at.z);
  return shape.y > 1 ? fmt::format("({}, {})", at.x, at.y) : fmt::format("{}", at.x);
}

/// `_ZZ6kernelPfE4tile` is `kernel(float*)::tile`, which its author calls `tile`.
std::string plain_name(std::string_view mangled) {
  constexpr std::size_t longest = 500;
  std::string name(mangled.substr(0, longest));
  if (!name.starts_with("_Z")) return name;
  const std::unique_ptr<char, void (*)(void*)> full(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  if (full) name = full.get();
  return name.substr(name.rfind(':') + 1, longest);
}

std::string describe(const Segment& segment) {
  if (segment.name.empty()) return fmt::format("an allocation of {} bytes", segment.bytes);
  if (segment.name.find(' ') != std::string_view::npos) {
    return fmt::format("{} ({} bytes)", segment.name, segment.bytes);
  }
  return fmt::format("`{}` ({} bytes of {} memory)", plain_name(segment.name), segment.bytes,
                     segment.space == Space::shared ? "shared" : "device");
}

HazardKey key_of(HazardKind kind, Site site, Site other = {}) {
  return {kind, std::min(site.line, other.line), std::max(site.line, other.line)};
}

std::string why_out_of_bounds(const Access& access, Address address, const Segment& nearest) {
  const auto offset = static_cast<std::int64_t>(address - nearest.base);
  if (nearest.name == "dynamic shared memory" && offset >= 0) {
    return fmt::format(
        "The launch gave {} shared memory. Its third value, in <<<blocks, threads, bytes>>>, is "
        "the "
        "size of the `extern __shared__` array in bytes: the count of elements times {}.",
        nearest.bytes == 0 ? "no" : "too little", access.bytes());
  }
  if (offset < 0) {
    return "The index is negative. Check it against 0 first; if it is a product that overflowed, "
           "widen a factor to size_t.";
  }
  return "The index is past the end: check it against the size first.";
}

}  // namespace

Dim3 position_in(Dim3 shape, std::uint64_t index) {
  if (index < shape.x) return {static_cast<std::uint32_t>(index), 0, 0};
  return {static_cast<std::uint32_t>(index % shape.x),
          static_cast<std::uint32_t>(index / shape.x % shape.y),
          static_cast<std::uint32_t>(index / shape.x / shape.y)};
}

std::string Hazards::name(Site site) const {
  return fmt::format("{} of block {}", describe(block_, site.thread), describe(grid_, site.block));
}

Finding* Hazards::find(const HazardKey& key) {
  const auto found = std::ranges::find(found_, key, &Finding::key);
  return found == found_.end() ? nullptr : &*found;
}

bool Hazards::is_new(const HazardKey& key) {
  return checks_ && found_.size() < max_hazards && find(key) == nullptr;
}

Hazard& Hazards::add(HazardKind kind, Site site, Site other, const std::string& what,
                     std::string advice) {
  Hazard hazard = {.kind = kind,
                   .source = source_line(lines_, site.line),
                   .other = source_line(lines_, other.line),
                   .message = fmt::format("Thread {} {}", name(site), what),
                   .advice = std::move(advice)};
  if (kind != HazardKind::race) hazard.other_role = "the others are here";
  for (const Site& involved : {site, other}) {
    if (involved.line == no_index) continue;
    hazard.threads.push_back(
        {position_in(grid_, involved.block), position_in(block_, involved.thread)});
  }
  found_.push_back({key_of(kind, site, other), std::move(hazard)});
  return found_.back().hazard;
}

void Hazards::stop(StopKind kind, Site site, const std::string& message) const {
  throw Halt{
      {kind, source_line(lines_, site.line), fmt::format("Thread {} {}", name(site), message)}};
}

HazardKey Hazards::uninitialised_read(Site site, const Segment& segment, Region bytes) {
  const HazardKey key = key_of(HazardKind::uninitialised_read, site);
  if (!is_new(key)) return key;
  add(key.kind, site, {},
      fmt::format("reads byte {} of {}, which nothing has written.", bytes.address - segment.base,
                  describe(segment)),
      segment.space == Space::shared
          ? "Shared memory does not start as zeros: write it first, then __syncthreads(), then "
            "read."
          : "New memory is not cleared. If this is an input, copy all of it in; if it is a sum or "
            "a "
            "count, set it to zero first.")
      .touched = bytes;
  return key;
}

HazardKey Hazards::race(const Race& race, const Segment& segment, std::uint64_t offset) {
  const HazardKey key = key_of(HazardKind::race, race.site, race.earlier);
  // Lanes collide first, but the cure has to be the one for the threads that lie farthest apart.
  if (const Finding* known = find(key); known != nullptr && known->cure < race.cure) {
    found_.erase(found_.begin() + (known - found_.data()));
  }
  if (!is_new(key)) return key;
  add(key.kind, race.site, race.earlier,
      fmt::format("{} byte {} of {}, which thread {} {}, and nothing makes one wait for the other.",
                  race.writes ? "writes" : "reads", offset, describe(segment), name(race.earlier),
                  race.wrote ? "writes" : "reads"),
      std::string(advice_for(race.cure)));
  found_.back().cure = race.cure;
  found_.back().is_note = is_optional(race.cure);
  return key;
}

HazardKey Hazards::copy_in_flight(Site site, Site copier, std::uint32_t wait_line,
                                  const char* advice, const Segment& segment,
                                  std::uint64_t offset) {
  const HazardKey key = key_of(HazardKind::missing_wait, site, copier);
  if (!is_new(key)) return key;
  Hazard& hazard = add(key.kind, site, copier,
                       fmt::format("uses byte {} of {}, which an asynchronous copy (cp.async) by "
                                   "thread {} may still be filling.",
                                   offset, describe(segment), name(copier)),
                       advice);
  hazard.other_role = "the copy starts here";
  if (wait_line != no_index) {
    hazard.related.push_back({hazard.other, hazard.other_role});
    hazard.other = source_line(lines_, wait_line);
    hazard.other_role = "this wait does not cover the copy";
  }
  return key;
}

HazardKey Hazards::read_from_absent_lane(Site site, int lane, Lanes mask) {
  // Not the key of the two below, which are hazards whatever becomes of the value.
  const HazardKey key = key_of(HazardKind::bad_mask, site, site);
  if (!is_new(key)) return key;
  add(key.kind, site, {},
      fmt::format("reads from lane {}, which {}, so the value is undefined.", lane,
                  has_lane(mask, lane) ? "has returned or does not exist" : "is not in the mask"),
      "Let every lane call, with a neutral value if it has no work, or use only the values of "
      "those that do.");
  found_.back().key = key;
  return key;
}

void Hazards::lane_not_named(Site site, Lanes mask) {
  if (!is_new(key_of(HazardKind::bad_mask, site))) return;
  add(HazardKind::bad_mask, site, {},
      fmt::format("is lane {}, but its mask {:#010x} leaves that lane out.",
                  site.thread % warp_size, mask),
      "A mask is not a lane number: it has one bit for each lane that calls, 0xffffffff for all.");
}

void Hazards::lane_went_past(Site waiting, int lane) {
  if (!is_new(key_of(HazardKind::bad_mask, waiting))) return;
  add(HazardKind::bad_mask, waiting, {},
      fmt::format("has a mask that names lane {}, which goes past without calling.", lane),
      "Move the call out of the branch or loop, or take the mask from __ballot_sync before it.");
}

void Hazards::barrier_skipped(Site waiting, Site gone) {
  if (!is_new(key_of(HazardKind::divergent_barrier, waiting))) return;
  add(HazardKind::divergent_barrier, waiting, gone,
      fmt::format("waits at a barrier that thread {} goes past.", name(gone)),
      "Every thread of a block must reach the same __syncthreads() equally often: move it out of "
      "any branch or loop that depends on the thread.");
  found_.back().key = key_of(HazardKind::divergent_barrier, waiting);
}

void Hazards::barriers_differ(Site site, Site other) {
  if (!is_new(key_of(HazardKind::divergent_barrier, site, other))) return;
  add(HazardKind::divergent_barrier, site, other,
      fmt::format("and thread {} wait at different barriers.", name(other)),
      "Every thread of a block must reach the same __syncthreads(): move it out of any branch or "
      "loop that depends on the thread.");
}

void Hazards::out_of_bounds(Site site, const Access& access, Address address,
                            const Segment* nearest, bool was_allocated) {
  constexpr Address near_null = 1 << 22;
  std::string where = fmt::format("address {:#x}, which is in no allocation", address);
  std::string advice = "The pointer is not to device memory, or the index is far out.";
  if (nearest != nullptr && nearest->holds(address, access.bytes())) {
    where = describe(*nearest);
    advice = "A kernel cannot change that.";
  } else if (nearest != nullptr) {
    where = fmt::format("byte {} of {}", static_cast<std::int64_t>(address - nearest->base),
                        describe(*nearest));
    advice = why_out_of_bounds(access, address, *nearest);
  } else if (address < near_null) {
    advice =
        "The pointer is null. Its cudaMalloc failed, was of 0 bytes, never ran, or set a copy of "
        "the pointer, such as a function's parameter.";
  } else if (was_allocated) {
    advice = "The memory has been freed, or the index is far out.";
  }
  const std::string what =
      fmt::format("{} {} bytes at {}.", access.kind == Access::load ? "reads" : "writes",
                  access.bytes(), where);
  add(HazardKind::out_of_bounds, site, {}, what, advice).touched = {address, access.bytes()};
  stop(StopKind::illegal_address, site, what);
}

void Hazards::misaligned(Site site, const Segment& segment, Region bytes) {
  std::string what = fmt::format(
      "accesses {} bytes at an address that is not a multiple of that size", bytes.bytes);
  if (segment.space != Space::local) {
    what += fmt::format(": byte {} of {}", bytes.address - segment.base, describe(segment));
  }
  what += '.';
  add(HazardKind::misaligned, site, {}, what,
      segment.base % bytes.bytes != 0 || segment.space == Space::local
          ? fmt::format("An array is aligned only as its own type needs: declare it alignas({}).",
                        bytes.bytes)
          : fmt::format("Cast a pointer to a wider type only at a multiple of {} bytes, and take "
                        "the values before that one by one.",
                        bytes.bytes));
  stop(StopKind::misaligned_address, site, what);
}

void Hazards::lane_never_arrives(Site waiting, Site other) {
  const std::string what = fmt::format(
      "waits for ever for lane {}, which its mask names but which is waiting elsewhere or with "
      "another mask.",
      other.thread % warp_size);
  add(HazardKind::bad_mask, waiting, other, what,
      "All the lanes that a mask names must make the same call with the same mask.");
  stop(StopKind::deadlock, waiting, what);
}

void Hazards::barrier_never_completes(Site waiting, Site other) {
  const std::string what = "waits for ever at a barrier that too few threads reach.";
  add(HazardKind::divergent_barrier, waiting, other, what,
      "Every thread that a barrier counts on must arrive at that same barrier.");
  stop(StopKind::deadlock, waiting, what);
}

void Hazards::deadlock(Site site, bool reads_memory, std::uint64_t unstarted_blocks) {
  std::string what = "waits for a value that no running thread will write.";
  std::string advice =
      "Check that the thread which should write it gets there without waiting for this one, and "
      "that nobody changes the value again before all have seen it.";
  if (!reads_memory) {
    what = "is in a loop that can never end.";
    advice =
        "If it waits for another thread, the compiler has moved the read of a plain variable out "
        "of the loop: use cuda::atomic_ref.";
  } else if (unstarted_blocks > 0) {
    advice = fmt::format(
        "{} blocks cannot start until a running one ends. Blocks start in any order, so wait only "
        "for one that is known to have started: number them with a ticket from atomicAdd, or use a "
        "cooperative launch.",
        unstarted_blocks);
  }
  add(HazardKind::deadlock, site, {}, what, advice);
  stop(StopKind::deadlock, site, what);
}

}  // namespace sim::machine
