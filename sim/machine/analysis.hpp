#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/machine/decoded_kernel.hpp"

// What the linker works out about a function once it is decoded. Each pass works on the function
// at the end of the kernel, and they run in this order.
namespace sim::machine {

/// Marks the loads and atomics through which a thread may be waiting for another.
void find_polls(DecodedKernel& kernel, std::uint32_t first_instruction, std::size_t registers);

/// Cuts the function into basic blocks, points its branches at them, and returns the first.
std::uint32_t find_basic_blocks(DecodedKernel& kernel,
                                std::span<const std::uint32_t> statement_starts);

/// Gives each branch its reconvergence point: its immediate post-dominator.
void find_reconvergence_points(DecodedKernel& kernel, std::uint32_t entry);

/// Gives each register a row. PTX never reuses a register, so short-lived ones share rows here,
/// which keeps a warp's registers within the host's first cache.
void allocate_registers(DecodedKernel& kernel, Routine& routine, std::size_t registers);

/// The basic blocks that can come straight after this one, within its function.
std::vector<std::uint32_t> successors(const DecodedKernel& kernel, std::uint32_t pc);

/// Whether a thread that has run basic block `from` can go on to `to`.
bool can_reach(const DecodedKernel& kernel, std::uint32_t from, std::uint32_t to);

}  // namespace sim::machine
