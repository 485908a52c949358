#include "sim/instructions/requests.hpp"

#include "sim/machine/grid.hpp"

namespace sim::machine {
namespace {

bool is_local(Address address) { return address - window::local < window::size; }

[[noreturn]] void stop_out_of_bounds(Warp& warp, const Instruction& instruction,
                                     const Access& access, int lane, Address address) {
  Grid& grid = warp.grid();
  const Segment* nearest = grid.memory.nearest(address);
  Segment stack;
  const std::span<Segment> shared = warp.block().shared();
  const auto distance_to = [&](Address base) { return std::min(address - base, base - address); };
  for (const Segment& segment : shared) {
    if (distance_to(segment.base) < window::shared_stride / 2) nearest = &segment;
  }
  if (distance_to(window::parameters) < window::size) nearest = &grid.parameters;
  if (distance_to(window::local) < window::size) {
    stack.base = window::local;
    stack.bytes = warp.frame().stack_top();
    stack.name = "this thread's local arrays";
    nearest = &stack;
  }
  grid.hazards.out_of_bounds(warp.site(instruction, lane), access, address, nearest,
                             grid.memory.was_allocated(address));
}

Segment* find_segment(Warp& warp, Address address) {
  if (address - window::shared < window::size) {
    const std::span<Segment> shared = warp.block().shared();
    const std::uint64_t index = ((address - window::shared) / window::shared_stride) - 1;
    return index < shared.size() ? &shared[index] : nullptr;
  }
  if (address - window::parameters < window::size) return &warp.grid().parameters;
  return warp.grid().memory.find(address);
}

/// Whether the lanes are neighbours whose addresses go up by `step`.
bool is_run(const WideRow& addresses, Lanes lanes, std::uint64_t step) {
  const int first = first_lane(lanes);
  const int last = last_lane(lanes);
  Address expected = addresses[first];
  if (addresses[last] - expected != step * (last - first)) return false;
  std::uint64_t differences = 0;
  if (lanes == all_lanes) {
    for (int lane = 0; lane < warp_size; ++lane, expected += step)
      differences |= addresses[lane] ^ expected;
  } else {
    for (const int lane : EachLane(lanes)) {
      differences |= addresses[lane] ^ expected;
      expected += step;
    }
  }
  return differences == 0;
}

}  // namespace

Segment& segment_holding(Warp& warp, const Instruction& instruction, const Access& access, int lane,
                         Address address, std::uint64_t bytes) {
  Segment* const segment = find_segment(warp, address);
  if (segment == nullptr || !segment->holds(address, 1))
    stop_out_of_bounds(warp, instruction, access, lane, address);
  const bool is_forbidden = segment->space == Space::constant && access.kind != Access::load;
  if (is_forbidden || !segment->holds(address, bytes)) {
    stop_out_of_bounds(warp, instruction, access, lane, address + bytes - access.bytes());
  }
  return *segment;
}

std::span<const std::byte> bytes_at(Warp& warp, const Instruction& instruction, int lane,
                                    Address address, std::uint8_t count) {
  const std::uint64_t offset = address - window::local;
  if (is_local(address) && offset + count <= warp.stack(lane).size())
    return warp.stack(lane).subspan(offset, count);
  const Access access{Access::load, Space::generic, count};
  return {segment_holding(warp, instruction, access, lane, address, count).at(address), count};
}

Requests::Requests(Warp& warp, const Instruction& instruction, Lanes lanes)
    : warp_(warp), instruction_(instruction), rest_(lanes) {
  const Address window = window::of(instruction.access.space);
  const std::uint64_t offset = instruction.offset;
  if (instruction.sources[0].wide) {
    const WideRow& bases = warp.read<std::uint64_t>(instruction.sources[0]);
    for (int lane = 0; lane < warp_size; ++lane) addresses_[lane] = bases[lane] + offset + window;
  } else {
    const NarrowRow& bases = warp.read<std::uint32_t>(instruction.sources[0]);
    for (int lane = 0; lane < warp_size; ++lane) {
      addresses_[lane] = window + (bases[lane] + static_cast<std::uint32_t>(offset));
    }
  }
  request_.access = &instruction.access;

  request_.in_library = instruction.in_library;
  request_.bytes = instruction.access.bytes();
  request_.addresses = &addresses_;
}

bool Requests::next() {
  if (rest_ == 0) return false;
  if (request_.segment != nullptr && request_.segment->space == Space::global)
    request_.is_first = false;
  if (is_local(addresses_[first_lane(rest_)])) {
    take_local();
  } else {
    take_lanes_in_segment();
  }
  rest_ &= ~request_.lanes;

  Grid& grid = warp_.grid();
  const Lanes deciding = request_.pattern == Request::scattered
                             ? request_.lanes
                             : lane_bit(first_lane(request_.lanes));
  for (const int lane : EachLane(deciding)) {
    if ((addresses_[lane] & (request_.bytes - 1)) == 0) continue;
    grid.hazards.misaligned(warp_.site(instruction_, lane), *request_.segment,
                            {addresses_[lane], request_.bytes});
  }
  if (request_.segment->host_can_see && grid.options.checks) {
    grid.trail.note(request_);
    if (request_.segment->is_hosts) grid.checks.check_managed(warp_.sync(), request_);
  }
  return true;
}

void Requests::take_lanes_in_segment() {
  const int first = first_lane(rest_);
  const std::uint32_t bytes = request_.bytes;
  Segment* const segment =
      &segment_holding(warp_, instruction_, instruction_.access, first, addresses_[first], bytes);
  if (segment->space == Space::global) warp_.grid().memory.map(*segment);
  request_.segment = segment;
  request_.lanes = rest_;
  if (is_run(addresses_, rest_, 0)) {
    request_.pattern = Request::same;
  } else if (is_run(addresses_, rest_, bytes) &&
             segment->holds(addresses_[last_lane(rest_)], bytes) &&
             count_lanes(rest_) == 1U + last_lane(rest_) - first) {
    request_.pattern = Request::consecutive;
  } else {
    request_.pattern = Request::scattered;
    const std::uint64_t last_offset = segment->bytes - bytes;
    Lanes outside = 0;
    for (const int lane : EachLane(rest_)) {
      if (addresses_[lane] - segment->base > last_offset) outside |= lane_bit(lane);
    }
    request_.lanes &= ~outside;
  }
}

// The same local address means different memory in each lane.
void Requests::take_local() {
  request_.segment = &warp_.stacks();
  request_.pattern = Request::scattered;
  request_.lanes = 0;
  for (const int lane : EachLane(rest_)) {
    if (!is_local(addresses_[lane])) continue;
    const std::uint64_t offset = addresses_[lane] - window::local;
    const std::span<std::byte> stack = warp_.stack(lane);
    if (offset + request_.bytes > stack.size()) {
      stop_out_of_bounds(warp_, instruction_, instruction_.access, lane, addresses_[lane]);
    }
    addresses_[lane] = (stack.data() - request_.segment->data) + offset;
    request_.lanes |= lane_bit(lane);
  }
}

void Requests::report(Lanes unchanged) {
  Grid& grid = warp_.grid();
  const Access& access = instruction_.access;
  const bool changes = access.kind != Access::load && unchanged != request_.lanes;
  if (changes) ++grid.changes;
  const std::uint32_t multiprocessor = warp_.block().multiprocessor();
  Work& work = grid.counter.work(multiprocessor);

  std::uint64_t ready = warp_.clock().started + grid.options.latencies.l1;
  if (request_.segment->space == Space::local) {
    ++work.l1_lines;
    if (changes) warp_.spin_detector().forget();

  } else {
    Counts& line = grid.counter.line(instruction_.line);
    const auto measure = [&](Counts& counts) {
      if (grid.is_rerun) return grid.options.latencies.l2;
      return grid.hardware.hierarchy.measure(request_, multiprocessor, counts, work);
    };
    std::uint32_t latency = 0;
    // A value on the heap is not watched, since a kernel may free it.
    if (access.polls && !changes && !request_.segment->from_heap) {
      Counts cost;
      latency = measure(cost);
      warp_.spin_detector().note_request(request_, cost);
      line += cost;
    } else {
      latency = measure(line);
      // Waiting for one flag, a loop may also fetch others that come with it.
      if (changes || (access.scope == Scope::none && request_.segment->space != Space::constant)) {
        warp_.spin_detector().forget();
      }
    }
    ready = completion_cycle(latency, changes || access.kind == Access::store);
    if (grid.options.checks) grid.checks.check(warp_.sync(), request_, unchanged);
  }

  ready_ = std::max(ready_, ready);
  for (int element = 0; element < access.elements; ++element) {
    const Operand& result = instruction_.results[element];
    if (result.is_register()) warp_.frame().scoreboard[result.scoreboard_entry] = ready_;
  }
}

// Returns the cycle at which the request's answer arrives.
std::uint64_t Requests::completion_cycle(std::uint32_t latency, bool writes) {
  Grid& grid = warp_.grid();
  const Access& access = instruction_.access;
  const Latencies& latencies = grid.options.latencies;
  Clock& clock = warp_.clock();
  Segment& segment = *request_.segment;
  const bool is_shared = segment.space == Space::shared;
  if (access.releases && access.scope == Scope::device) {
    clock.wait_until(clock.latest + latencies.fence);
    clock.started = clock.next;
  }
  grid.polls_shared |= is_shared && access.polls;
  if (grid.is_rerun || !(is_shared ? grid.polls_shared : grid.kernel.polls))
    return clock.started + latency;

  const std::uint32_t warp = warp_.sync().first_thread;
  if (!writes) {
    if (segment.written_in != grid.hardware.launches) return clock.started + latency;
    return std::max(clock.started, grid.hardware.store_times.read(request_, warp)) + latency;
  }
  // Plain data is of no use to another block until a fence and a flag have followed it.
  std::uint32_t delay =
      access.scope == Scope::none ? latencies.fence + latencies.l2 : latencies.l2 / 2;
  if (is_shared) delay = latencies.shared / 2;
  grid.hardware.store_times.write(request_, warp, clock.started + delay);
  segment.written_in = grid.hardware.launches;
  return clock.started + latency;
}

}  // namespace sim::machine
