// Calls and returns. Each call gets fresh registers and a frame on each lane's stack.
#include <fmt/format.h>

#include <bit>

#include "sim/machine/grid.hpp"
#include "sim/machine/warp.hpp"

namespace sim::machine {
namespace {

/// What a call saves on a GPU's stack, which PTX does not say: the return address and a few
/// registers.
constexpr std::uint32_t saved_bytes = 32;
constexpr std::uint32_t frame_alignment = 32;

template <class T>
void make_room(Quota& quota, Storage<T>& storage, std::uint64_t size) {
  if (storage.size() < size) storage = Storage<T>(quota, size);
}

bool is_running(const Routine& routine, const Frame* frame) {
  while (frame != nullptr && frame->routine != &routine) frame = frame->caller;
  return frame != nullptr;
}

}  // namespace

Frame& Warp::new_frame(const Routine& routine, Lanes lanes) {
  Quota& quota = grid_.memory.running_quota();
  if (unused_frames_.empty()) {
    unused_frames_.push_back(frames_.emplace_back(std::make_unique<Frame>()).get());
    unused_frames_.back()->charge = Charge(quota, 2 * sizeof(Frame));
  }
  Frame& frame = *unused_frames_.back();
  unused_frames_.pop_back();

  make_room(quota, frame.narrow, routine.narrow_rows);
  make_room(quota, frame.wide, routine.wide_rows);
  make_room(quota, frame.scoreboard,
            2 + (2 * std::uint64_t{std::max(routine.narrow_rows, routine.wide_rows)}));
  std::fill_n(frame.scoreboard.data(), frame.scoreboard.size(), 0);
  if (grid_.doubts.is_following())
    frame.labels = Storage<Row<Labels>>(quota, frame.scoreboard.size());
  frame.routine = &routine;
  frame.caller = nullptr;
  frame.bytes_on_gpu = frame.stack_base = frame.depth = 0;
  frame.lanes = lanes;
  return frame;
}

void Warp::grow_stacks(std::uint32_t bytes) {
  if (bytes <= stack_stride_) return;
  const std::size_t stride = std::bit_ceil(std::max(bytes, frame_alignment));
  Storage<std::byte> larger(grid_.memory.running_quota(), stride * warp_size);
  for (std::size_t lane = 0; lane < warp_size; ++lane) {
    std::copy_n(stacks_.data + (lane * stack_stride_), stack_stride_, &larger[lane * stride]);
  }
  stacks_.owned = std::move(larger);
  stacks_.data = stacks_.owned.data();
  stack_stride_ = static_cast<std::uint32_t>(stride);
}

void Warp::call(Path& path, const Instruction& instruction, Lanes calling) {
  // Lanes that return early wait after the call for the others.
  paths_.reconverge_at(path, path.pc + 1);
  Path& rest = split_off(path, calling);
  const WideRow& targets = read<std::uint64_t>(instruction.sources[0]);
  while (calling != 0) {
    const std::uint64_t target = targets[first_lane(calling)];
    Lanes alike = 0;
    for (const int lane : EachLane(calling)) alike |= targets[lane] == target ? lane_bit(lane) : 0;
    calling &= ~alike;
    call_routine(paths_.split(rest, alike), instruction, target);
  }
}

void Warp::call_routine(Path& path, const Instruction& instruction, std::uint64_t address) {
  const auto routine =
      std::find_if(kernel_.routines.begin() + 1, kernel_.routines.end(),
                   [&](const Routine& one) { return window::functions + one.function == address; });
  if (routine == kernel_.routines.end()) {
    grid_.hazards.stop(StopKind::trap, site(path), "calls through a pointer to no function.");
  }
  Frame& caller = *path.frame;
  const std::uint32_t base =
      (caller.stack_top() + frame_alignment - 1) / frame_alignment * frame_alignment;
  // The compiler sizes the stack itself, unless the calls are recursive.
  const std::uint64_t bytes_on_gpu = caller.bytes_on_gpu + routine->local_bytes + saved_bytes;
  const std::uint64_t limit = grid_.launch.limits.stack_bytes;
  if ((bytes_on_gpu > limit && is_running(*routine, &caller)) ||
      base + routine->stack_bytes > 4 * max_stack_bytes) {
    grid_.hazards.stop(StopKind::stack_overflow, site(path),
                       fmt::format("overflows its stack of {} bytes, {} calls deep. Raise it with "
                                   "cudaDeviceSetLimit(cudaLimitStackSize, bytes), or use a loop.",
                                   limit, caller.depth));
  }

  Frame& frame = new_frame(*routine, path.lanes);
  frame.caller = &caller;
  frame.call_pc = path.pc;
  frame.stack_base = base;
  frame.depth = caller.depth + 1;
  frame.bytes_on_gpu = bytes_on_gpu;
  grow_stacks(frame.stack_top());
  copy_slots(path.lanes, caller, kernel_.calls[instruction.variant].arguments, frame,
             routine->parameters);
  path.frame = &frame;
  path.pc = routine->entry;
  clock_.next += grid_.options.latencies.branch;
}

void Warp::return_from(Path& path) {
  Frame& frame = *path.frame;
  const Call& call = kernel_.calls[kernel_.last_of(frame.call_pc).variant];
  copy_slots(path.lanes, frame, frame.routine->results, *frame.caller, call.results);
  paths_.leave_frame(path);
  path.frame = frame.caller;
  path.pc = frame.call_pc + 1;
  clock_.next += grid_.options.latencies.branch;
  frame.lanes &= ~path.lanes;
  if (frame.lanes == 0) unused_frames_.push_back(&frame);
}

void Warp::copy_slots(Lanes lanes, const Frame& from, std::span<const Slot> from_slots,
                      const Frame& to, std::span<const Slot> to_slots) {
  for (std::size_t index = 0; index < std::min(from_slots.size(), to_slots.size()); ++index) {
    for (const int lane : EachLane(lanes)) {
      std::byte* const stack = stacks_.data + (std::size_t{stack_stride_} * lane);
      std::copy_n(stack + from.stack_base + from_slots[index].offset,
                  std::min(from_slots[index].bytes, to_slots[index].bytes),
                  stack + to.stack_base + to_slots[index].offset);
    }
  }
}

}  // namespace sim::machine
