// The slow half of the race check: whether fences and flags order two accesses, or excuse them.
#include "sim/probes/race_check.hpp"

namespace sim::machine {
namespace {

bool covers(const VectorClock& vector_clock, const AccessRecord& record) {
  return !vector_clock.empty() &&
         vector_clock.epoch_of(record.thread / warp_size)
             .covers(static_cast<int>(record.thread % warp_size), record.time);
}

}  // namespace

bool RaceCheck::happens_before(const AccessRecord& earlier, int lane) const {
  return !epochs_.is_concurrent(earlier, lane) || covers(warp_.acquired, earlier);
}

// Of threads that stored the same value, a reader has to come after only one.
bool RaceCheck::is_agreed_on(std::uint64_t cell, int lane) const {
  const auto is_before = [&](const AccessRecord& store) { return happens_before(store, lane); };
  if (warp_.block->agreements.any_of(address_of(cell), shadow_.writes[cell].time, is_before)) {
    return true;
  }
  // Which threads of other blocks agreed is not kept, so any acquire may be from one of them.
  return !warp_.acquired.empty() &&
         epochs_.distance(shadow_.writes[cell], lane) == Distance::blocks &&
         shadow_.others[cell].latest.thread / epochs_.block_threads !=
             shadow_.writes[cell].thread / epochs_.block_threads;
}

bool RaceCheck::examine(const AccessRecord& earlier, std::uint64_t cell, int lane,
                        bool writes) const {
  const Access& theirs = checks_.kernel_.accesses[earlier.access()];
  const bool wrote = earlier.has(AccessRecord::wrote);
  const Distance distance = epochs_.distance(earlier, lane);
  const Scope needed = distance == Distance::blocks ? Scope::device : Scope::block;
  const bool is_atomic = record_.scope() >= needed;
  const bool both_atomic = is_atomic && earlier.scope() >= needed;
  // Atomics do not race, but for a load and a store that pose as one, and data behind a flag.
  const bool is_update = writes && wrote && (access_.is_update || theirs.is_update);
  const bool is_data = !writes && access_.is_data && !request_.in_library;
  if (both_atomic && !is_update && !is_data) return false;
  if (distance == Distance::lanes && !wrote && earlier.time < warp_.last_collective) return false;
  if (covers(warp_.acquired, earlier)) return false;

  const BlockSync& block = *warp_.block;
  const Signals::Signal* signal =
      block.signals.before(address_of(cell), earlier.thread / block.threads, earlier.access());
  // A counter that is updated after the flag is not what the flag hands over.
  const bool is_handed_over = signal != nullptr && !(both_atomic && theirs.kind == Access::atomic && earlier.access() > signal->set_by);
  if (theirs.kind == Access::atomic && !is_atomic && writes && block.signals.has_read(address_of(cell), earlier.time)) return false;
  const bool was_released =
      covers(warp_.observed.device_scope, earlier) || covers(warp_.observed.block_scope, earlier);
  if (is_atomic && was_released && !is_update && !is_data) return false;
  if (is_data && is_atomic && !is_handed_over && (both_atomic || was_released)) return false;

  Cure cure = cure_for({.write = writes ? access_ : theirs,
                        .other = writes ? theirs : access_,
                        .both_write = writes && wrote,
                        .distance = distance,
                        .was_released = was_released,
                        .was_signalled = is_handed_over});
  if (is_atomic && was_released && is_handed_over && signal->is_ticket) {
    cure = Cure::acquire_after_ticket;
  }
  if (both_atomic && is_update && (!access_.is_update || access_.is_guess) && (!theirs.is_update || theirs.is_guess)) cure = Cure::compare_and_swap;
  const Site other{distance == Distance::blocks ? earlier.thread / block.threads : block.index,
                   earlier.thread % block.threads, theirs.line};
  report({site_of(warp_, request_, lane), writes, other, wrote, cure}, earlier, cell, lane);
  return true;
}

void RaceCheck::report(const Race& race, const AccessRecord& earlier, std::uint64_t cell,
                       int lane) const {
  const std::uint64_t offset = cell << shadow_.cell_shift;
  const std::uint32_t cell_bytes = 1U << shadow_.cell_shift;
  const HazardKey key = checks_.hazards_.race(race, *request_.segment, offset);
  if (is_optional(race.cure)) return;
  Doubts& doubts = checks_.doubts_;
  if (race.writes && race.wrote) {
    doubts.confirm(key);
  } else if (race.writes) {
    const std::uint32_t start = checks_.happens_before_.start();
    const bool is_neighbour = epochs_.distance(earlier, lane) != Distance::blocks;
    doubts.raise_late(key, {address_of(cell), cell_bytes}, record_.thread + lane,
                      is_neighbour ? std::max(epochs_.barrier, start) - start : 0,
                      record_.time - start);
  } else {
    const std::uint64_t at = offset - request_.offset(lane);
    const std::uint64_t first = at / access_.element_bytes;
    const std::uint64_t last = (at + cell_bytes - 1) / access_.element_bytes;
    doubts.raise(key, lane, (2U << last) - (1U << first));
  }
}

}  // namespace sim::machine
