#include "sim/probes/memory_checks.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace sim::machine {
namespace {

/// `volatile` is how CUB and much older code poll global memory, so there it counts as a relaxed
/// atomic. In shared memory it is how code assumed that lanes move together, so there it is plain.
Scope scope_of(const Request& request) {
  const Access& access = *request.access;
  // The usual compare-and-swap loop starts from a plain read, and does not rely on it.
  if (access.is_cas_expected) return Scope::device;
  return access.is_volatile && request.segment->space == Space::shared ? Scope::none : access.scope;
}

Site site_of(const WarpSync& warp, const Request& request, int lane) {
  return {warp.block->index, warp.first_thread - warp.block->first_thread + lane, request.line};
}

template <class Cell>
void split_cells(Quota& quota, Storage<Cell>& cells, int doublings) {
  if (cells.empty()) return;
  Storage<Cell> finer(quota, cells.size() << doublings);
  for (std::uint64_t index = 0; index < finer.size(); ++index) {
    finer[index] = cells[index >> doublings];
  }
  cells = std::move(finer);
}

/// Makes sure that the segment has cells for this request, and that they are small enough.
void prepare_shadow(Quota& quota, const Request& request, bool writes) {
  ShadowMemory& shadow = request.segment->shadow;
  const int shift = std::countr_zero(request.bytes);
  if (shift < shadow.cell_shift) {
    ShadowMemory finer =
        std::exchange(shadow, {});  // Running out of memory leaves an empty shadow.
    split_cells(quota, finer.writes, finer.cell_shift - shift);
    split_cells(quota, finer.reads, finer.cell_shift - shift);
    finer.cell_shift = shift;
    shadow = std::move(finer);
  }
  const std::uint64_t cells = (request.segment->bytes >> shadow.cell_shift) + 1;
  if (writes && shadow.writes.empty()) shadow.writes = Storage<AccessRecord>(quota, cells);
  if (!writes && shadow.reads.empty()) shadow.reads = Storage<Readers>(quota, cells);
}

/// The quick half of the check: what program order and the block's own barriers settle.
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

  bool is_concurrent(const AccessRecord& record, int lane) const {
    if (record.time < since) return false;
    if (record.thread - block_first >= block_threads) return true;
    if (record.time < barrier) return false;
    const std::uint32_t other = record.thread - warp_first;
    if (other >= warp_size) return true;
    return other != static_cast<std::uint32_t>(lane) && record.time >= last_syncwarp &&
           (partial_syncs == nullptr || record.time >= partial_syncs[lane][other]);
  }
};

/// Compares one request with the records of the cells that it touches, and leaves its own.
class RaceCheck {
 public:
  RaceCheck(const WarpSync& warp, const Request& request, const HappensBefore& happens_before,
            Hazards& hazards)
      : warp_(warp),
        request_(request),
        hazards_(hazards),
        shadow_(request.segment->shadow),
        epochs_{std::max(happens_before.start(),
                         request.segment->space == Space::shared ? warp.block->started : 0),
                warp.block->first_thread,
                warp.block->threads,
                warp.block->barrier,
                warp.first_thread,
                warp.last_syncwarp,
                warp.partial_syncs.empty() ? nullptr : warp.partial_syncs.data()},
        record_{warp.first_thread, happens_before.now(),
                AccessRecord::describe(request.line, scope_of(request))} {}

  bool has_writes() const { return shadow_.last_write >= epochs_.since; }

  void compare_reads(Lanes lanes) const {
    for_each_cell(lanes, [this, epochs = epochs_, writes = shadow_.writes.data()](
                             int lane, std::uint64_t cell) {
      const AccessRecord& write = writes[cell];
      if (epochs.is_concurrent(write, lane)) examine(write, true, lane, false);
    });
  }

  void remember_reads(Lanes lanes) const {
    for_each_cell(lanes, [epochs = epochs_, mine = record_, reads = shadow_.reads.data()](
                             int lane, std::uint64_t cell) {
      Readers& readers = reads[cell];
      AccessRecord& record =
          epochs.is_concurrent(readers.oldest, lane) ? readers.latest : readers.oldest;
      record = {mine.thread + lane, mine.time, mine.about};
    });
    shadow_.last_read = record_.time;
  }

  void write(Lanes lanes, Lanes unchanged) const {
    const Readers* const reads =
        shadow_.last_read >= epochs_.since ? shadow_.reads.data() : nullptr;
    for_each_cell(lanes, [=, this, epochs = epochs_, mine = record_,
                          writes = shadow_.writes.data()](int lane, std::uint64_t cell) {
      AccessRecord& write = writes[cell];
      const bool is_concurrent = epochs.is_concurrent(write, lane);
      // If two threads write the same value, it does not matter which comes first.
      if (has_lane(unchanged, lane) && write.time >= epochs.since) {
        if (is_concurrent)
          write.about |= write.thread - mine.thread < warp_size ? AccessRecord::lanes_agree
                                                                : AccessRecord::warps_agree;
        if (is_concurrent || (write.about & AccessRecord::warps_agree) != 0) return;
      }
      if (is_concurrent) examine(write, true, lane, true);
      write = {mine.thread + lane, mine.time, mine.about};
      if (reads == nullptr) return;
      const Readers& readers = reads[cell];
      if (epochs.is_concurrent(readers.oldest, lane)) examine(readers.oldest, false, lane, true);
      if (epochs.is_concurrent(readers.latest, lane)) examine(readers.latest, false, lane, true);
    });
    shadow_.last_write = record_.time;
  }

 private:
  template <class Visit>
  [[gnu::flatten]] void for_each_cell(Lanes lanes, Visit visit) const {
    const int shift = shadow_.cell_shift;
    const std::uint32_t cells = request_.bytes >> shift;
    const WideRow& addresses = *request_.addresses;
    const Address base = request_.segment->base;
    for (std::uint32_t part = 0; part < cells; ++part) {
      for (const int lane : EachLane(lanes))
        visit(lane, ((addresses[lane] - base) >> shift) + part);
    }
  }

  static bool covers(const VectorClock& vector_clock, const AccessRecord& record) {
    return vector_clock.epoch_of(record.thread / warp_size)
        .covers(static_cast<int>(record.thread % warp_size), record.time);
  }

  /// The slow half of the check, for an access that no barrier has ordered.
  [[gnu::noinline]] void examine(const AccessRecord& earlier, bool wrote, int lane,
                                 bool writes) const {
    const BlockSync& block = *warp_.block;
    const bool same_block = earlier.thread - block.first_thread < block.threads;
    const bool same_warp = earlier.thread - warp_.first_thread < warp_size;
    const Scope needed = same_block ? Scope::block : Scope::device;
    if (earlier.scope() >= needed && record_.scope() >= needed) return;
    // A reader may well be one of those that wrote the same value.
    if (!writes && (earlier.about &
                    (AccessRecord::warps_agree | (same_warp ? AccessRecord::lanes_agree : 0))) != 0)
      return;
    if (same_warp && !wrote && earlier.time < warp_.last_collective) return;
    if (covers(warp_.acquired, earlier)) return;
    // An access that goes past L1 cannot be stale, so it needs no acquire after the flag.
    const bool observed =
        covers(warp_.observed.device_scope, earlier) || covers(warp_.observed.block_scope, earlier);
    if (observed && record_.scope() >= needed) return;

    MissingSync missing = same_warp ? MissingSync::within_warp : MissingSync::between_warps;
    if (!same_block) missing = MissingSync::no_release;
    if (observed) missing = MissingSync::no_acquire;
    const Site other{same_block ? block.index : earlier.thread / block.threads,
                     earlier.thread % block.threads, earlier.line()};
    hazards_.race(site_of(warp_, request_, lane), writes, other, wrote, missing, *request_.segment,
                  request_.offset(lane));
  }

  const WarpSync& warp_;
  const Request& request_;
  Hazards& hazards_;
  ShadowMemory& shadow_;
  EpochCheck epochs_;
  AccessRecord record_;
};

}  // namespace

void MemoryChecks::check(WarpSync& warp, const Request& request, Lanes unchanged) {
  if (request.segment->space == Space::constant) return;
  const Access& access = *request.access;
  const bool is_flag = scope_of(request) != Scope::none;
  if (is_flag && access.kind != Access::store) happens_before_.read_flag(warp, request);
  check_races(warp, request, unchanged);
  if (!request.segment->written.all()) check_written(warp, request);
  if (is_flag && access.kind != Access::load) happens_before_.write_flag(warp, request);
}

void MemoryChecks::check_races(const WarpSync& warp, const Request& request, Lanes unchanged) {
  const Access& access = *request.access;
  const RaceCheck race(warp, request, happens_before_, hazards_);
  if (access.kind == Access::store) {
    prepare_shadow(quota_, request, true);
    race.write(request.lanes, unchanged);
    return;
  }
  // An atomic that changes nothing has only read.
  const Lanes writing = access.kind == Access::atomic ? request.lanes & ~unchanged : 0;
  Lanes reading = request.lanes & ~writing;
  if (writing != 0) {
    prepare_shadow(quota_, request, true);
    race.write(writing, 0);
  }
  // The compiler marks a load as read-only when nothing in the kernel may write there. Leaving no
  // records for those spares the largest arrays their shadows.
  if (reading == 0 || (access.is_read_only && !race.has_writes())) return;
  if (request.pattern == Request::same) {
    reading = lane_bit(first_lane(reading)) | lane_bit(last_lane(reading));
  }
  prepare_shadow(quota_, request, false);
  if (race.has_writes()) race.compare_reads(reading);
  if (!access.is_read_only) race.remember_reads(reading);
}

void MemoryChecks::check_written(const WarpSync& warp, const Request& request) {
  const Access& access = *request.access;
  Segment& segment = *request.segment;
  const bool is_run = request.pattern == Request::consecutive;
  const std::uint64_t first = request.offset(first_lane(request.lanes));
  const std::uint64_t run_bytes = std::uint64_t{request.bytes} * count_lanes(request.lanes);
  if (is_run && segment.written.count(first, run_bytes) == run_bytes) return;
  if (is_run && access.kind == Access::store) {
    segment.written.mark(first, run_bytes);
    return;
  }

  // CUB reads the unused end of a tile in shared memory, and throws it away.
  const bool may_be_unwritten = request.in_library && segment.space == Space::shared;
  const bool reads = access.kind != Access::store && (!access.is_exchange || access.is_sync_read);
  for (const int lane : EachLane(request.representatives())) {
    const std::uint64_t offset = request.offset(lane);
    const std::uint64_t written = segment.written.count(offset, request.bytes);
    if (written == request.bytes) continue;
    if (access.kind != Access::load) segment.written.mark(offset, request.bytes);
    if (!reads || may_be_unwritten) continue;
    // Copying a struct reads its padding, so a partly written value counts only where it is used.
    for (std::uint32_t element = 0; element < access.elements; ++element) {
      const std::uint64_t at = offset + (std::uint64_t{element} * access.element_bytes);
      const bool is_used = ((access.computed_with >> element) & 1) != 0;
      if (written == 0 || (is_used && segment.written.count(at, access.element_bytes) == 0)) {
        hazards_.uninitialised_read(site_of(warp, request, lane), segment, at);
      }
    }
  }
}

}  // namespace sim::machine
