// `mbarrier` and `cp.async`. A copy is done at once, but the checks know it as in flight until it
// has been waited for.
#include <algorithm>
#include <cstring>

#include "sim/instructions/each_lane.hpp"
#include "sim/instructions/families.hpp"
#include "sim/instructions/requests.hpp"
#include "sim/machine/grid.hpp"

namespace sim::machine {
namespace {

// An `mbarrier` is a word of three counts and a phase. From the bottom: the arrivals still to come,
// those that each phase takes, and the bytes that copies still have to bring.
constexpr int count_bits = 21;
constexpr u64 count_mask = (1 << count_bits) - 1;
constexpr u64 phase_bit = u64{1} << 63;

u64 new_barrier(u32 count) { return ((count & count_mask) << count_bits) | (count & count_mask); }

/// `sign` says whether the bytes are now expected or have come. Arrivals that drop out stay away.
template <int sign, bool drops>
u64 advance(u64 old, u64 arrivals, u64 bytes) {
  const u64 pending = (old - arrivals) & count_mask;
  const u64 expected = ((old >> count_bits) - (drops ? arrivals : 0)) & count_mask;
  const u64 awaited = ((old >> (2 * count_bits)) + (sign * bytes)) & count_mask;
  const u64 rest = (old & phase_bit) | (awaited << (2 * count_bits)) | (expected << count_bits);
  return pending == 0 && awaited == 0 ? (rest ^ phase_bit) | expected : rest | pending;
}

template <int sign, bool drops = false>
void update(Warp& warp, const Instruction& instruction, Lanes lanes) {
  update_each(warp, instruction, lanes, advance<sign, drops>);
}

bool phase_is_over(u64 barrier, u64 token) { return ((barrier ^ token) & phase_bit) != 0; }
bool parity_is_over(u64 barrier, u32 parity) { return phase_is_over(barrier, u64{parity} << 63); }

Address address_in(const Warp& warp, const Instruction& access, int lane) {
  const Address window = window::of(access.access.space);
  const Address address = warp.get(access.sources[0], lane) + access.offset;
  return window == 0 ? address : window + static_cast<u32>(address);
}

/// Calls `visit(copies, thread, lane)` for each lane, if the checks are on.
template <class Visit>
void for_each_thread(Warp& warp, Lanes lanes, Visit visit) {
  for (const int lane : EachLane(warp.grid().options.checks ? lanes : 0)) {
    visit(warp.block().sync().copies, (warp.index() * warp_size) + lane, lane);
  }
}

/// An arrival that stands for the end of the thread's copies.
template <int sign>
void arrive_for_copies(Warp& warp, const Instruction& instruction, Lanes lanes) {
  for_each_thread(warp, lanes, [&](CopiesInFlight& copies, u32 thread, int lane) {
    copies.tie_to(address_in(warp, instruction, lane), thread);
  });
  update<sign>(warp, instruction, lanes);
}

/// Source 0 is the barrier's generic address, and source 1 says whether its phase is over.
void end_copies_at_barrier(Warp& warp, const Instruction& instruction, Lanes lanes) {
  for_each_thread(warp, lanes, [&](CopiesInFlight& copies, u32 /*thread*/, int lane) {
    if (warp.get(instruction.sources[1], lane) != 0) {
      copies.wait_for(warp.get(instruction.sources[0], lane));
    }
  });
}

void commit_group(Warp& warp, const Instruction& /*instruction*/, Lanes lanes) {
  for_each_thread(warp, lanes,
                  [](CopiesInFlight& copies, u32 thread, int) { copies.commit(thread); });
}

/// The variant is the age from which a copy is waited for.
void wait_for_groups(Warp& warp, const Instruction& instruction, Lanes lanes) {
  for_each_thread(warp, lanes, [&](CopiesInFlight& copies, u32 thread, int) {
    for (const auto& copy : copies.wait_for_groups(thread, instruction.variant, instruction.line)) {
      warp.grid().checks.check_copy(warp.sync(), copy, true);
    }
  });
}

/// The store of a copy that is whole and aligned.
void store_asynchronously(Warp& warp, const Instruction& instruction, Lanes lanes) {
  store_handler({})(warp, instruction, lanes);
  const Access& access = instruction.access;
  for_each_thread(warp, lanes, [&](CopiesInFlight& copies, u32 thread, int lane) {
    const Address to = address_in(warp, instruction, lane);
    Segment& target = segment_holding(warp, instruction, access, lane, to, access.bytes());
    if (target.space != Space::shared) return;
    copies.start(warp.grid().memory.checks_quota(),
                 {&target, to - target.base, access.bytes(), &access, thread});
  });
}

template <class Bits>
u64 add_offset(Bits address, u64 offset) {
  return address + offset;
}

Operand generic_address(Decoder& decoder, const Instruction& access) {
  const Operand base = access.sources[0];
  return decoder.prepare(
      base.wide ? scalar<add_offset<u64>>() : scalar<add_offset<u32>>(),
      {base, decoder.constant(window::of(access.access.space) + access.offset, true)});
}

/// An access to the barrier that an operand names.
Instruction barrier_access(Decoder& decoder, std::size_t operand, Access::Kind kind, Handler run) {
  Instruction instruction;
  instruction.run = run;
  instruction.unit = Unit::other;
  instruction.access = {kind, decoder.take_space(), 8};
  const bool orders = kind != Access::store && !decoder.has("relaxed");
  take_ordering(decoder, instruction.access, kind == Access::store ? Scope::none : Scope::block);
  (kind == Access::load ? instruction.access.acquires : instruction.access.releases) = orders;
  decoder.take_address(operand, instruction);
  return instruction;
}

void decode_arrival(Decoder& decoder, Handler run) {
  decoder.take("noComplete");
  Instruction arrival = barrier_access(decoder, 1, Access::atomic, run);
  arrival.sources[1] = decoder.constant(1, false);
  if (decoder.operand_count() > 2) {
    arrival.sources[decoder.take("expect_tx") ? 2 : 1] = decoder.source(2, false);
  }
  arrival.results[0] = decoder.result(0, true);
  decoder.emit(arrival);
}

void decode_mbarrier(Decoder& decoder) {
  decoder.require(decoder.take_type().is_wide());
  if (decoder.take("arrive")) return decode_arrival(decoder, update<1>);
  if (decoder.take("arrive_drop")) return decode_arrival(decoder, update<1, true>);
  if (decoder.take("inval")) {
    decoder.take_space();
    decoder.emit_nothing();
  } else if (decoder.take("init")) {
    Instruction store = barrier_access(decoder, 0, Access::store, store_handler({Type::bits, 8}));
    store.sources[1] = decoder.prepare(scalar<new_barrier>(), {decoder.source(1, false)});
    decoder.emit(store);
  } else if (const int which = decoder.take_one_of({"expect_tx", "complete_tx"}); which >= 0) {
    Instruction count =
        barrier_access(decoder, 0, Access::atomic, which == 0 ? update<1> : update<-1>);
    count.sources[2] = decoder.source(1, false);
    decoder.emit(count);
  } else {
    decoder.require(decoder.take_one_of({"test_wait", "try_wait"}) >= 0);
    Instruction load = barrier_access(decoder, 1, Access::load, load_handler({Type::bits, 8}));
    const Operand state = load.results[0] = decoder.temporary(true);
    decoder.emit(load);
    const bool by_parity = decoder.take("parity");
    const Operand is_over = decoder.result(0, false);
    decoder.emit((by_parity ? scalar<parity_is_over>() : scalar<phase_is_over>()).run, Unit::none,
                 is_over, {state, decoder.source(2, !by_parity)});
    decoder.emit(end_copies_at_barrier, Unit::none, {}, {generic_address(decoder, load), is_over});
  }
}

/// Copies source 3 bytes from source 1 to source 0, and fills up with zeros to source 2 bytes.
/// Within a launch, the race check sees only what it writes to shared memory.

void copy_range(Warp& warp, const Instruction& instruction, Lanes lanes) {
  constexpr Access reading{Access::load, Space::generic, 1};
  const Access& writing = instruction.access;
  Grid& grid = warp.grid();
  const auto reach = [&](const Access& access, int lane, Address address, u64 bytes) -> Segment& {
    Segment& segment = segment_holding(warp, instruction, access, lane, address, bytes);
    if (segment.host_can_see && grid.options.checks) {
      grid.trail.note(segment, &access == &writing ? Footprint::written : Footprint::read,
                      address - segment.base, bytes);
    }
    return segment;
  };
  for (const int lane : EachLane(lanes)) {
    const Address to = warp.get(instruction.sources[0], lane);
    const Address from = warp.get(instruction.sources[1], lane);
    const u64 bytes = warp.get(instruction.sources[2], lane);
    const u64 copied = std::min(warp.get(instruction.sources[3], lane), bytes);
    if (bytes == 0) continue;
    Segment& target = reach(writing, lane, to, bytes);
    if (copied != 0) {
      std::memmove(target.at(to), reach(reading, lane, from, copied).at(from), copied);
    }
    std::fill_n(target.at(to) + copied, bytes - copied, std::byte{0});
    target.written.mark(to - target.base, bytes);
    warp.work().l2_ticks += copied / 3;
    if (!grid.options.checks || target.space != Space::shared) continue;
    const CopiesInFlight::Copy copy = {&target, to - target.base, bytes, &writing,
                                       (warp.index() * warp_size) + lane};
    grid.checks.check_copy(warp.sync(), copy, false);
    warp.block().sync().copies.start(grid.memory.checks_quota(), copy);
  }
  ++grid.changes;
}

void decode_copy(Decoder& decoder, bool is_bulk) {
  decoder.take_one_of({"ca", "cg", "bulk_group"});
  decoder.take_one_of({"L2::64B", "L2::128B", "L2::256B"});
  Instruction load;
  Instruction store;
  store.access = {Access::store, decoder.take_space(), 4};
  load.access = {Access::load, decoder.take_space(), 4};
  decoder.take_address(0, store);
  decoder.take_address(1, load);
  const Term& size = decoder.terms(2, 1)[0];
  const Term& copied = !is_bulk && decoder.operand_count() > 3 ? decoder.terms(3, 1)[0] : size;
  decoder.require(copied.kind != Term::reg ||
                  decoder.function().registers[copied.value].kind != Type::predicate);

  const bool is_whole =
      size.kind == Term::integer && copied.kind == Term::integer && size.value == copied.value;
  if (!is_bulk && is_whole && (size.value == 4 || size.value == 8 || size.value == 16)) {
    load.access.elements = store.access.elements = static_cast<std::uint8_t>(size.value / 4);
    for (int element = 0; element < load.access.elements; ++element) {
      store.sources[1 + element] = load.results[element] = decoder.temporary(false);
    }
    load.run = load_handler({});
    store.run = store_asynchronously;
    store.access.is_asynchronous = true;
    store.unit = Unit::other;
    decoder.emit(load);
    decoder.emit(store);
    return;
  }
  decoder
      .emit(copy_range, Unit::other, {},
            {generic_address(decoder, store), generic_address(decoder, load),
             decoder.source(size, false), decoder.source(copied, false)})
      .access = {.kind = Access::store, .element_bytes = 1, .is_asynchronous = true};
  if (decoder.take("mbarrier::complete_tx::bytes")) {
    Instruction done = barrier_access(decoder, 3, Access::atomic, arrive_for_copies<-1>);
    done.access.space = Space::shared;
    done.sources[2] = decoder.source(size, false);
    decoder.emit(done);
  }
}

void decode_cp(Decoder& decoder) {
  decoder.require(decoder.take("async"));
  const bool is_bulk = decoder.take("bulk");
  if (is_bulk && decoder.take_one_of({"commit_group", "wait_group"}) >= 0) {
    decoder.take("read");  // These are about copies out of shared memory.
    decoder.emit_nothing();
  } else if (decoder.take("commit_group")) {
    decoder.emit(commit_group, Unit::none, {}, {});
  } else if (decoder.take("wait_all")) {
    decoder.emit(wait_for_groups, Unit::none, {}, {});
  } else if (decoder.take("wait_group")) {
    decoder.emit(wait_for_groups, Unit::none, {}, {}).variant =
        static_cast<u32>(decoder.terms(0, 1)[0].value) + 1;
  } else if (decoder.take("mbarrier")) {
    // It arrives when the thread's copies are done. Without `.noinc` it first adds itself to the
    // count.
    decoder.require(decoder.take("arrive") && decoder.take_type().is_wide());
    Instruction arrival = barrier_access(decoder, 0, Access::atomic, arrive_for_copies<1>);
    arrival.sources[1] = decoder.constant(decoder.take("noinc") ? 1 : 0, false);
    decoder.emit(arrival);
  } else {
    decode_copy(decoder, is_bulk);
  }
}

}  // namespace

bool decode_asynchronous(Decoder& decoder) {
  if (decoder.opcode() == "mbarrier") {
    decode_mbarrier(decoder);
  } else if (decoder.opcode() == "cp") {
    decode_cp(decoder);
  } else {
    return false;
  }
  return true;
}

}  // namespace sim::machine
