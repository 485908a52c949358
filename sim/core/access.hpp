#pragma once

#include <cstdint>
#include <vector>

#include "sim/ptx/module.hpp"

namespace sim::machine {

using ptx::Space;

/// How far the order that an access or a fence creates reaches.
enum class Scope : std::uint8_t { none, block, device };

/// How an instruction touches memory.
struct Access {
  enum Kind : std::uint8_t { none, load, store, atomic };
  Kind kind = none;
  Space space = Space::generic;
  std::uint8_t element_bytes = 0;
  std::uint8_t elements = 1;
  Scope scope = Scope::none;  ///< `none` for a plain access.
  bool acquires = false;
  bool releases = false;
  bool is_volatile = false;
  bool is_read_only = false;     ///< `ld.global.nc`
  bool is_exchange = false;      ///< An exchange, for which the old value need not exist.
  bool is_cas = false;           ///< A compare-and-swap.
  bool is_cas_expected = false;  ///< A load of the value that a compare-and-swap will check.
  bool is_warp_aggregated =
      false;  ///< On one address, as far as it can tell, `ptxas` makes one atomic of a warp's.
  bool is_float = false;           ///< An atomic on floating-point numbers.
  bool is_ticket = false;          ///< An atomic addition whose result is used.
  bool is_sync_read = false;       ///< An atomic or volatile read whose value is used.
  bool polls = false;              ///< Such a read on which a branch depends.
  std::uint8_t computed_with = 0;  ///< The elements that are used for more than copying.

  bool is_asynchronous = false;  ///< The store of a `cp.async`.
  bool is_idle = false;          ///< An atomic that adds 0, or the like: it is there to read.

  // What it is for, as `classify_accesses` makes out.
  bool decides = false;    ///< A branch depends on what it reads.
  bool spins = false;      ///< It reads the same place again until it likes the value.
  bool peeks = false;      ///< What it reads goes into, or decides on, a write to the same place.
  bool is_update = false;  ///< The store that follows such a read.
  bool is_guess = false;  ///< Such a store, if the read is an explicit atomic that only decides.
 bool is_signal = false;  ///< A sync read that may tell the thread that something is done.
  bool is_data = false;    ///< A sync read whose value is believed: it is not its own flag.

  std::uint32_t id = 0;    ///< Its place in `KernelHabits::accesses`.
  std::uint32_t line = 0;  ///< That of its instruction.

  std::uint32_t bytes() const { return std::uint32_t{element_bytes} * elements; }
};

/// How a kernel touches memory.
struct KernelHabits {
  std::vector<Access> accesses;
  bool has_sync_reads = false;
 bool has_system_scope = false;
  bool is_repeatable =
      true;  ///< It uses neither a clock nor the heap, so a rerun goes the same way.
  bool has_partial_barriers = false;  ///< Of some of a warp's lanes, or of a block's warps.
  bool spins_on_shared = false;       ///< With `volatile`.
};

}  // namespace sim::machine
