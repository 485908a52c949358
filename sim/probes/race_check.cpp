#include "sim/probes/race_check.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace sim::machine {
namespace {

/// The shadow is paid for in steps of this many bytes of the segment.
constexpr std::uint64_t step_bytes = 1 << 16;
constexpr std::size_t largest_crowd = 64;

template <class Cell>
void split_cells(Storage<Cell>& cells, const ShadowMemory& shadow, int shift) {
  if (cells.empty()) return;
  const int doublings = shadow.cell_shift - shift;
  Storage<Cell> finer(cells.size() << doublings);
  const std::uint64_t end = std::min(shadow.end >> shift, finer.size());
  for (std::uint64_t index = shadow.begin >> shift; index < end; ++index) {
    finer[index] = cells[index >> doublings];
  }
  cells = std::move(finer);
}

/// Makes the cells this small, and pays for those between the two offsets.
[[gnu::noinline]] void grow(Quota& quota, Segment& segment, int shift, std::uint64_t begin,
                            std::uint64_t end, bool for_others) {
  ShadowMemory shadow = std::exchange(segment.shadow, {});  // Running out leaves it empty.
  shift = std::min(shift, shadow.cell_shift);
  begin = std::min(shadow.begin, begin / step_bytes * step_bytes);
  end = std::max(shadow.end, ((end / step_bytes) + 1) * step_bytes);
  const bool has_writes = !for_others || !shadow.writes.empty();
  const bool has_others = for_others || !shadow.others.empty();
  shadow.charge = {};
  shadow.charge = Charge(
      quota, ((std::min(end, segment.bytes) - begin) >> shift) *
                 ((has_writes ? sizeof(AccessRecord) : 0) + (has_others ? sizeof(Others) : 0)));
  if (shift < shadow.cell_shift) {
    split_cells(shadow.writes, shadow, shift);
    split_cells(shadow.others, shadow, shift);
  }
  const std::uint64_t cells = (segment.bytes >> shift) + 1;
  if (has_writes && shadow.writes.empty())
    shadow.writes = Storage<AccessRecord>(cells, {}, Pages::large);
  if (has_others && shadow.others.empty()) shadow.others = Storage<Others>(cells, {}, Pages::large);
  shadow.cell_shift = shift;
  shadow.begin = begin;
  shadow.end = end;
  segment.shadow = std::move(shadow);
}

}  // namespace

RaceCheck::RaceCheck(MemoryChecks& checks, const WarpSync& warp, const Request& request)
    : checks_(checks),
      warp_(warp),
      request_(request),
      access_(*request.access),
      shadow_(request.segment->shadow),
      epochs_{std::max(checks.happens_before_.start(),
                       request.segment->space == Space::shared ? warp.block->started : 0),
              warp.block->first_thread,
              warp.block->threads,
              warp.block->barrier,
              warp.first_thread,
              warp.last_syncwarp,
              warp.partial_syncs.empty() ? nullptr : warp.partial_syncs.data()},
      record_{warp.first_thread, checks.happens_before_.now(),
              AccessRecord::describe(access_, checks.scope_of(request))},
      room_in_crowds_(checks.room_in_crowds_[request.segment->space == Space::shared ? 1 : 0]),
      keeps_crowds_(room_in_crowds_ > 0 &&
                    (checks.kernel_.has_sync_reads || checks.kernel_.has_partial_barriers)) {}

/// Makes sure that the segment has cells for this request, and that they are small enough.
void RaceCheck::prepare_shadow(bool for_others) {
  Segment& segment = *request_.segment;
  const std::uint64_t begin = request_.start + request_.shape->lowest;
  const std::uint64_t last = request_.start + request_.shape->highest;
  const int shift = std::countr_zero(request_.bytes | segment.base);
  if (shift < shadow_.cell_shift || begin < shadow_.begin || last + request_.bytes > shadow_.end ||
      (for_others ? shadow_.others.empty() : shadow_.writes.empty())) {
    grow(checks_.quota_, segment, shift, begin, last + request_.bytes, for_others);
  }
}

template <class Visit>
[[gnu::flatten]] void RaceCheck::for_each_cell(Lanes lanes, Visit visit) const {
  const int shift = shadow_.cell_shift;
  const std::uint32_t cells = request_.bytes >> shift;
  const Row<std::int32_t>& distances = request_.shape->distances;
  const std::uint64_t start = request_.start;
  for (std::uint32_t part = 0; part < cells; ++part) {
    for (const int lane : EachLane(lanes)) visit(((start + distances[lane]) >> shift) + part, lane);
  }
}

/// Visits the records beside the cell's write that no barrier has ordered before this lane.
template <class Visit>
void RaceCheck::for_each_other(std::uint64_t cell, int lane, Visit visit) const {
  const Others& others = shadow_.others[cell];
  if (epochs_.is_concurrent(others.oldest, lane)) visit(others.oldest);
  if (epochs_.is_concurrent(others.latest, lane)) visit(others.latest);
  if (checks_.crowds_.empty() || others.oldest.time < epochs_.since) return;
  const auto crowd = checks_.crowds_.find(address_of(cell));
  if (crowd == checks_.crowds_.end()) return;
  for (const AccessRecord& record : crowd->second) {
    if (epochs_.is_concurrent(record, lane)) visit(record);
  }
}

[[gnu::noinline]] void RaceCheck::add_to_crowd(std::uint64_t cell, const AccessRecord& record) {
  if (room_in_crowds_ == 0) return;
  --room_in_crowds_;
  std::vector<AccessRecord>& crowd = checks_.crowds_[address_of(cell)];
  std::erase_if(crowd, [&](const AccessRecord& old) {
    return old.thread == record.thread && old.about == record.about;
  });
  if (crowd.size() == largest_crowd) crowd.erase(crowd.begin() + (record.thread % largest_crowd));
  crowd.push_back(record);
}

/// Keeps a record of this lane's, or one that its write replaces, among the cell's others.
inline void RaceCheck::remember(const EpochCheck& epochs, std::uint64_t cell, int lane,
                                const AccessRecord& record) {
  Others& others = shadow_.others[cell];
  const Distance to_oldest = epochs.distance(others.oldest, lane);
  if (to_oldest == Distance::ordered) {
    others.oldest = record;
    return;
  }
  const Distance to_latest = epochs.distance(others.latest, lane);
  const bool replaces = to_latest <= to_oldest;
  if (keeps_crowds_ && to_latest != Distance::ordered) {
    add_to_crowd(cell, replaces ? others.latest : record);
  }
  if (replaces) others.latest = record;
}

void RaceCheck::run(Lanes unchanged) {
  if (access_.is_signal && shadow_.last_write >= epochs_.since) note_signals();
  if (access_.kind == Access::store) {
    write(request_.lanes, unchanged);
    return;
  }
  // An atomic that changes nothing has only read.
  const Lanes writing = access_.kind == Access::atomic ? request_.lanes & ~unchanged : 0;
  if (writing != 0) write(writing, 0);
  if (writing != request_.lanes) read(request_.lanes & ~writing);
}

void RaceCheck::note_signals() {
  prepare_shadow(false);
  for_each_cell(request_.representatives(), [&](std::uint64_t cell, int lane) {
    const AccessRecord& first = shadow_.writes[cell];
    const bool is_behind = first.has(AccessRecord::crowded) && first.scope() == Scope::none;
    const Others* others = is_behind ? &shadow_.others[cell] : nullptr;
    const AccessRecord& write = !is_behind ? first : others->latest.time >= others->oldest.time ? others->latest : others->oldest;
    if (!epochs_.is_concurrent(write, lane)) return;
    warp_.block->signals.add({address_of(cell), write.thread / epochs_.block_threads,
                              write.access(), record_.time, access_.is_ticket && !access_.is_idle,
                              access_.is_data});
  });
}

void RaceCheck::read(Lanes lanes) {
  const bool has_writes = shadow_.last_write >= epochs_.since;
  // The compiler marks a load as read-only when nothing in the kernel may write there. Leaving no
  // records for those spares the largest arrays their shadows.
  if (access_.is_read_only && !has_writes) return;
  const bool each_lane_matters =
      checks_.doubts_.is_following() || (keeps_crowds_ && checks_.kernel_.has_partial_barriers);
  if (request_.shape->pattern == Shape::same && !each_lane_matters) {
    lanes = lane_bit(first_lane(lanes)) | lane_bit(last_lane(lanes));
  }
  prepare_shadow(!access_.is_read_only);
  if (has_writes) {
    for_each_cell(lanes, [this, epochs = epochs_, writes = shadow_.writes.data()](
                             std::uint64_t cell, int lane) {
      const AccessRecord& write = writes[cell];
      if (epochs.is_concurrent(write, lane) ||
          (write.has(AccessRecord::crowded) && write.time >= epochs.since)) {
        compare_read(cell, lane);
      }
    });
  }
  if (access_.is_read_only) return;
  for_each_cell(lanes, [this, epochs = epochs_, mine = record_](std::uint64_t cell, int lane) {
    remember(epochs, cell, lane, {mine.thread + lane, mine.time, mine.about});
  });
  shadow_.last_other = record_.time;
}

[[gnu::noinline]] void RaceCheck::compare_read(std::uint64_t cell, int lane) {
  const AccessRecord& write = shadow_.writes[cell];
  if (write.has(AccessRecord::agreed) && is_agreed_on(cell, lane)) return;
  if (epochs_.is_concurrent(write, lane) && examine(write, cell, lane, false)) return;
  const bool expects_all = record_.scope() != Scope::device || access_.is_data;
  if (!write.has(AccessRecord::crowded) || !expects_all) return;
  for_each_other(cell, lane, [&](const AccessRecord& other) {
    if (other.has(AccessRecord::wrote)) examine(other, cell, lane, false);
  });
}

void RaceCheck::write(Lanes lanes, Lanes unchanged) {
  prepare_shadow(false);
  const bool is_alone = shadow_.last_other < epochs_.since;
  const bool is_atomic = record_.scope() != Scope::none;
  for_each_cell(lanes, [=, this, epochs = epochs_, mine = record_of(0, AccessRecord::wrote),
                        writes = shadow_.writes.data()](std::uint64_t cell, int lane) {
    AccessRecord& write = writes[cell];
    const bool is_concurrent = epochs.is_concurrent(write, lane);
    const bool is_shared = write.has(AccessRecord::agreed) && write.time >= epochs.since;
    // If two threads write the same value, it does not matter which comes first.
    if (has_lane(unchanged, lane) && (is_concurrent || is_shared)) return agree(cell, lane);
    if (is_concurrent || is_shared || is_atomic) return write_beside_others(cell, lane);
    write = {mine.thread + lane, mine.time, mine.about};
    if (is_alone) return;
    const Others& others = shadow_.others[cell];
    if (epochs.is_concurrent(others.oldest, lane) || epochs.is_concurrent(others.latest, lane) ||
        !checks_.crowds_.empty()) {
      write_beside_others(cell, lane);
    }
  });
  shadow_.last_write = record_.time;
}

[[gnu::noinline]] void RaceCheck::write_beside_others(std::uint64_t cell, int lane) {
  const AccessRecord old = shadow_.writes[cell];
  const bool is_concurrent = epochs_.is_concurrent(old, lane);
  const bool races = is_concurrent && examine(old, cell, lane, true);
  if (shadow_.last_other >= epochs_.since) {
    for_each_other(cell, lane,
                   [&](const AccessRecord& other) { examine(other, cell, lane, true); });
  }
  // One atomic does not wait for another, so whoever reads the total has to come after them all.
  const bool is_atomic = record_.scope() != Scope::none;
  // Likewise, all of them have to come after a plain write that sets the first value.
  const bool follows_plain = is_atomic && old.scope() == Scope::none && old.time >= epochs_.since && (request_.segment->space == Space::global || old.time >= epochs_.barrier);
  if (follows_plain) {
    if (shadow_.others.empty()) prepare_shadow(true);
    remember(epochs_, cell, lane, record_of(lane, AccessRecord::wrote));
    shadow_.last_other = record_.time;
    shadow_.writes[cell].about |= AccessRecord::crowded;
    return;
  }
  const bool joins = is_concurrent && !races && is_atomic && old.scope() != Scope::none;
  if (joins) {
    if (shadow_.others.empty()) prepare_shadow(true);
    remember(epochs_, cell, lane, old);
    shadow_.last_other = record_.time;
  }
  const bool was_crowded = is_atomic && old.has(AccessRecord::crowded) && old.time >= epochs_.since;
  shadow_.writes[cell] =
      record_of(lane, AccessRecord::wrote | (joins || was_crowded ? AccessRecord::crowded : 0));
}

[[gnu::noinline]] void RaceCheck::agree(std::uint64_t cell, int lane) {
  if (shadow_.others.empty()) prepare_shadow(true);
  AccessRecord& write = shadow_.writes[cell];
  write.about |= AccessRecord::agreed;
  // It could have been the first, and so must also wait for whoever read the value before.
  for_each_other(cell, lane, [&](const AccessRecord& other) {
    if (other.time < write.time) examine(other, cell, lane, true);
  });
  remember(epochs_, cell, lane, record_of(lane, AccessRecord::wrote));
  shadow_.last_other = record_.time;
  warp_.block->agreements.add(checks_.quota_, address_of(cell), record_.thread, lane_bit(lane),
                              record_.time, write.time);
}

void RaceCheck::record_write() {
  prepare_shadow(false);
  for_each_cell(request_.lanes, [&](std::uint64_t cell, int lane) {
    shadow_.writes[cell] = record_of(lane, AccessRecord::wrote);
  });
  shadow_.last_write = record_.time;
}

}  // namespace sim::machine
