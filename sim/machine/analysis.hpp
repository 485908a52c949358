#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/device.hpp"
#include "sim/machine/decoded_kernel.hpp"

// What the linker works out about a function once it is decoded. Each pass works on the function
// at the end of the kernel, and they run in this order.
namespace sim::machine {

/// Lets instructions read a constant or an argument itself, in place of a register that only ever
/// holds a copy of it. The copy still counts, but is not run.
void forward_constants(DecodedKernel& kernel, std::uint32_t first_instruction,
                       std::size_t registers);

/// Leaves `Access::is_warp_aggregated` set only where the address cannot differ between lanes.
void find_aggregated_atomics(DecodedKernel& kernel, std::uint32_t first_instruction,
                             std::size_t registers);

/// Marks the loads and atomics through which a thread may be waiting for another.
void find_polls(DecodedKernel& kernel, std::uint32_t first_instruction, std::size_t registers);

/// Cuts the function into basic blocks, points its branches at them, and returns the first.
std::uint32_t find_basic_blocks(DecodedKernel& kernel,
                                std::span<const std::uint32_t> statement_starts);

/// Gives each branch its reconvergence point: its immediate post-dominator.
void find_reconvergence_points(DecodedKernel& kernel, std::uint32_t entry);

/// Works out what each access is for, and adds it to the kernel's habits.
void classify_accesses(DecodedKernel& kernel, std::uint32_t entry, std::size_t registers);

/// Fills in `BasicBlock::carried`.
void find_carried_registers(DecodedKernel& kernel, std::uint32_t entry, std::size_t registers);

/// Gives each register a row. PTX never reuses a register, so short-lived ones share rows here,
/// which keeps a warp's registers within the host's first cache.
void allocate_registers(DecodedKernel& kernel, Routine& routine, std::size_t registers);

/// Fills in `DecodedKernel::steps`, once all functions are decoded.
void list_steps(DecodedKernel& kernel);
void set_latencies(DecodedKernel& kernel, const Latencies& of);

/// The basic blocks that can come straight after this one, within its function.
std::vector<std::uint32_t> successors(const DecodedKernel& kernel, std::uint32_t pc);

/// Whether a thread that has run basic block `from` can go on to `to`.
bool can_reach(const DecodedKernel& kernel, std::uint32_t from, std::uint32_t to);

template <class AnyInstruction, class Visit>
void for_each_read(AnyInstruction& instruction, Visit visit) {
  if (instruction.guard.is_register()) visit(instruction.guard);
  for (auto& source : instruction.sources) {
    if (source.is_register()) visit(source);
  }
}

template <class AnyInstruction, class Visit>
void for_each_write(AnyInstruction& instruction, Visit visit) {
  for (auto& result : instruction.results) {
    if (result.is_register()) visit(result);
  }
}

/// Which instructions of a function read and write each register, and where they lie.
class DefUse {
 public:
  DefUse(const DecodedKernel& kernel, std::uint32_t entry, std::size_t registers);

  std::uint32_t pc_of(std::uint32_t instruction) const { return pcs_[instruction - first_]; }
  /// Counts a step of an analysis. Once they have taken too many, for a huge function, they stop.
  bool may_go_on(std::uint64_t steps = 1) { return (steps_ += steps) < max_steps; }

  std::vector<std::vector<std::uint32_t>> readers;
  std::vector<std::vector<std::uint32_t>> writers;

 private:
  static constexpr std::uint64_t max_steps = 1 << 23;
  std::uint32_t first_;
  std::vector<std::uint32_t> pcs_;
  std::uint64_t steps_ = 0;
};

}  // namespace sim::machine
