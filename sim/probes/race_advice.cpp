#include "sim/probes/race_advice.hpp"

namespace sim::machine {

Cure cure_for(const RaceFacts& race) {
  const auto& [write, other, both_write, distance, was_released, was_signalled] = race;
  const bool between_blocks = distance == Distance::blocks;
  const auto is_atomic = [](const Access& one) { return one.scope != Scope::none; };
  if (between_blocks && is_atomic(write) && is_atomic(other) &&
      (write.scope == Scope::block || other.scope == Scope::block)) {
    return Cure::wider_scope;
  }
  if (was_released) return Cure::acquire;

  const bool is_plain_read = !both_write && !is_atomic(other);
  const bool may_wait = between_blocks && other.decides && !other.peeks && !was_signalled &&
                        !write.is_update && !write.is_cas;
  if (is_plain_read && (other.spins || may_wait)) {
    return Cure::atomic_flag;
  }
  if (is_plain_read && write.kind == Access::atomic &&
      (other.peeks || (other.decides && (write.is_cas || write.is_exchange)))) {
    return Cure::atomic_read;
  }
  if (was_signalled) return Cure::fences;

  const auto updates = [](const Access& one) {
    return one.is_update || one.kind == Access::atomic;
  };
  if (both_write ? updates(write) && updates(other) : write.is_update && other.peeks) {
    return Cure::atomic_update;
  }
  if (both_write && write.id == other.id) return Cure::own_place;
  if (between_blocks) return Cure::second_launch;
  return distance == Distance::warps ? Cure::syncthreads : Cure::syncwarp;
}

std::string_view advice_for(Cure cure) {
  switch (cure) {
    case Cure::acquire_after_ticket:
      return "The writer has its fence, and this read goes past L1, so today's cards get it right. "
             "The memory model also asks for __threadfence() after the ticket is drawn.";
    case Cure::compare_and_swap:
      return "The value may change between the atomic load and the store that it decides on. If that matters, use one compare_exchange, fetch_max or fetch_min.";
    case Cure::syncwarp:
      return "The lanes of a warp need not move together: put __syncwarp() between the two.";
    case Cure::syncthreads:
      return "They are in different warps: put __syncthreads() between the two. A loop needs one "
             "after its writes, and another after its reads, before the next round writes.";
    case Cure::own_place:
      return "They store different values to one place, and the last one wins. Give each thread a "
             "place of its own, let only one store, or combine the values with an atomic.";
    case Cure::acquire:
      return "This thread saw the other's signal but did not acquire it: read the flag with "
             "memory_order_acquire, or call __threadfence() after reading it.";
    case Cure::second_launch:
      return "Blocks run in any order, and no barrier holds between them. Do the later part in a "
             "second launch; if neighbours' old values are needed, write to a second array. If the "
             "read was meant to wait for the write, make both atomic, with cuda::atomic_ref.";
    case Cure::fences:
      return "A flag alone orders nothing, whether the data is plain, volatile or atomic. Write "
             "the data, call __threadfence(), and then set the flag; see the flag, call "
             "__threadfence(), and then use the data. A flag or counter that is used again has to "
             "tell the rounds apart.";
    case Cure::atomic_read:
      return "The write is atomic but this read is plain. Read it atomically too, with "
             "cuda::atomic_ref's load(), or go by the value that the atomic returns.";
    case Cure::atomic_flag:
      return "If the read waits for the write: the compiler may read a plain variable only once. "
             "Use cuda::atomic_ref on both sides, with memory_order_release to write and "
             "memory_order_acquire to load. If it wants a finished result, read that in a second "
             "launch.";
    case Cure::atomic_update:
      return "Both read the value and write a new one, so an update can be lost, and neither "
             "volatile nor a barrier prevents it. Make it one atomic: atomicAdd, atomicMax or "
             "atomicCAS. But if each thread was meant to have a place of its own, the index lacks blockIdx or threadIdx.y.";
    case Cure::wider_scope:
      return "Both are atomic, but the scope is too narrow for two blocks: drop `_block`, or use "
             "thread_scope_device.";
  }
  return {};
}

}  // namespace sim::machine
