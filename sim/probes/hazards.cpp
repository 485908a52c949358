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

std::string_view advice_for(MissingSync missing) {
  switch (missing) {
    case MissingSync::within_warp:
      return "The lanes of a warp need not move together: put __syncwarp() between the two, or "
             "use an atomic if both update the value.";
    case MissingSync::between_warps:
      return "Put __syncthreads() between the two, or use an atomic if both update the value.";
    case MissingSync::no_acquire:
      return "This thread saw the other's signal but did not acquire it: read the flag with "
             "memory_order_acquire, or call __threadfence() after reading it.";
    default:
      return "Blocks run in any order. Use an atomic or a second launch; or, to hand data over, "
             "call __threadfence() before setting an atomic flag (or store it with "
             "memory_order_release), and acquire the flag before using the data.";
  }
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

bool Hazards::is_new(HazardKind kind, Site site, Site other) {
  if (!checks_ || seen_.size() >= max_hazards) return false;
  const std::tuple key(kind, std::min(site.line, other.line), std::max(site.line, other.line));
  if (std::find(seen_.begin(), seen_.end(), key) != seen_.end()) return false;
  seen_.push_back(key);
  return true;
}

void Hazards::add(HazardKind kind, Site site, Site other, std::string message) {
  Hazard& hazard = found_.emplace_back();
  hazard.kind = kind;
  hazard.source = source_line(lines_, site.line);
  hazard.other = source_line(lines_, other.line);
  hazard.message = std::move(message);
  for (const Site& involved : {site, other}) {
    if (involved.line == no_index) continue;
    hazard.threads.push_back(
        {position_in(grid_, involved.block), position_in(block_, involved.thread)});
  }
}

void Hazards::stop(StopKind kind, Site site, const std::string& message) const {
  throw Halt{
      {kind, source_line(lines_, site.line), fmt::format("Thread {} {}", name(site), message)}};
}

void Hazards::stop_with(StopKind stop, HazardKind kind, Site site, Site other,
                        const std::string& message) {
  add(kind, site, other, fmt::format("Thread {} {}", name(site), message));
  this->stop(stop, site, message);
}

void Hazards::uninitialised_read(Site site, const Segment& segment, std::uint64_t offset) {
  if (!is_new(HazardKind::uninitialised_read, site)) return;
  add(HazardKind::uninitialised_read, site, {},
      fmt::format("Thread {} reads byte {} of {}, which nothing has written. {}", name(site),
                  offset, describe(segment),
                  segment.space == Space::shared
                      ? "Shared memory does not start as zeros: write it first, then "
                        "__syncthreads(), then read."
                      : "cudaMalloc does not clear memory: write it first, or cudaMemset it."));
}

void Hazards::race(Site site, bool writes, Site earlier, bool wrote, MissingSync missing,
                   const Segment& segment, std::uint64_t offset) {
  if (!is_new(HazardKind::race, site, earlier)) return;
  // A read that came too early found nothing written, but it is the race that needs mending.
  if (!wrote) {
    std::erase_if(found_, [source = source_line(lines_, earlier.line)](const Hazard& hazard) {
      return hazard.kind == HazardKind::uninitialised_read && hazard.source == source;
    });
  }
  add(HazardKind::race, site, earlier,
      fmt::format("Thread {} {} byte {} of {}, which thread {} {}, and nothing makes one wait for "
                  "the other. {}",
                  name(site), writes ? "writes" : "reads", offset, describe(segment), name(earlier),
                  wrote ? "writes" : "reads", advice_for(missing)));
}

void Hazards::lane_not_named(Site site, Lanes mask) {
  if (!is_new(HazardKind::bad_mask, site)) return;
  add(HazardKind::bad_mask, site, {},
      fmt::format("Thread {} is lane {}, but its mask {:#010x} leaves that lane out. A mask is not "
                  "a lane number: it has one bit for each lane that calls, 0xffffffff for all.",
                  name(site), site.thread % warp_size, mask));
}

void Hazards::lane_went_past(Site waiting, int lane) {
  if (!is_new(HazardKind::bad_mask, waiting)) return;
  add(HazardKind::bad_mask, waiting, {},
      fmt::format("The mask of thread {} names lane {}, which goes past without calling. Move the "
                  "call out of the branch or loop, or take the mask from __ballot_sync before it.",
                  name(waiting), lane));
}

void Hazards::read_from_absent_lane(Site site, int lane, Lanes mask) {
  if (!is_new(HazardKind::bad_mask, site)) return;
  add(HazardKind::bad_mask, site, {},
      fmt::format("Thread {} reads from lane {}, which {}, so the value is undefined. Let every "
                  "lane call, with a neutral value if it has no work, or read only from those that "
                  "do.",
                  name(site), lane,
                  has_lane(mask, lane) ? "has returned or does not exist" : "is not in the mask"));
}

void Hazards::barrier_skipped(Site waiting, Site gone) {
  if (!is_new(HazardKind::divergent_barrier, waiting)) return;
  add(HazardKind::divergent_barrier, waiting, gone,
      fmt::format("Thread {} waits at a barrier that thread {} goes past. Every thread of a block "
                  "must reach the same __syncthreads() equally often: move it out of any branch or "
                  "loop that depends on the thread.",
                  name(waiting), name(gone)));
}

void Hazards::barriers_differ(Site site, Site other) {
  if (!is_new(HazardKind::divergent_barrier, site, other)) return;
  add(HazardKind::divergent_barrier, site, other,
      fmt::format(
          "Thread {} and thread {} wait at different barriers. Every thread of a block must "
          "reach the same __syncthreads(): move it out of any branch or loop that depends "
          "on the thread.",
          name(site), name(other)));
}

void Hazards::out_of_bounds(Site site, const Access& access, Address address,
                            const Segment* nearest) {
  const auto verb = access.kind == Access::load ? "reads" : "writes";
  std::string where;
  if (nearest == nullptr) {
    where = fmt::format(
        "address {:#x}, which is in no allocation. Check the index, and that the "
        "pointer is to device memory that has not been freed.",
        address);
  } else if (nearest->holds(address, access.bytes())) {
    where = fmt::format("{}, which a kernel cannot change.", describe(*nearest));
  } else {
    where = fmt::format("byte {} of {}. Check the index against the size first.",
                        static_cast<std::int64_t>(address - nearest->base), describe(*nearest));
  }
  stop_with(StopKind::illegal_address, HazardKind::out_of_bounds, site, {},
            fmt::format("{} {} bytes at {}", verb, access.bytes(), where));
}

void Hazards::lane_never_arrives(Site waiting, Site other) {
  stop_with(StopKind::deadlock, HazardKind::bad_mask, waiting, other,
            fmt::format("waits for ever for lane {}, which its mask names but which is waiting "
                        "elsewhere or with another mask. All the lanes that a mask names must make "
                        "the same call with the same mask.",
                        other.thread % warp_size));
}

void Hazards::barrier_never_completes(Site waiting, Site other) {
  stop_with(StopKind::deadlock, HazardKind::divergent_barrier, waiting, other,
            "waits for ever at a barrier that too few threads reach. Every thread that a barrier "
            "counts on must arrive at that same barrier.");
}

void Hazards::deadlock(Site site, bool reads_memory, std::uint64_t unstarted_blocks) {
  std::string why = "waits for a value that no running thread will write.";
  if (!reads_memory) {
    why =
        "is in a loop that can never end. If it waits for another thread, the compiler has moved "
        "the read of a plain variable out of the loop: use cuda::atomic_ref.";
  } else if (unstarted_blocks > 0) {
    why += fmt::format(
        " {} blocks cannot start until a running one ends. Blocks start in any "
        "order, so wait only for one that is known to have started: number them "
        "with a ticket from atomicAdd, or use a cooperative launch.",
        unstarted_blocks);
  } else {
    why += " Check that the thread which should write it gets there without waiting for this one.";
  }
  stop_with(StopKind::deadlock, HazardKind::deadlock, site, {}, why);
}

}  // namespace sim::machine
