#pragma once

/// \file
/// The machine sees a bad access, and the host's calls are often its cause. These put the two
/// together, and blame the line that has to change.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sim/device.hpp"
#include "sim/runtime/host/allocations.hpp"

namespace sim::runtime {

/// A launch, as its host code wrote it.
struct LaunchCall {
  CallSite site;
  const Launch& launch;
  const std::vector<std::uint32_t>& parameter_sizes;
};

/// Adds the host's lines to a kernel's hazard, and a better cause if they show one.
/// `variable` names the device variable whose stand-in on the host was touched, if any was.
void add_cause(Hazard& hazard, const LaunchCall& call, Allocations& allocations,
               const std::string& variable);

/// Blames whatever wrote only a part of the allocation, for a hazard about byte `unwritten`.
void blame_writer(Hazard& hazard, const Allocation& allocation, Address unwritten);

/// "an allocation of 400 bytes", "400 bytes of managed memory".
std::string describe(const Allocation& allocation);

/// What a size has to be multiplied by to give `whole`, if that is the size of a usual element.
std::optional<std::uint64_t> missing_factor(std::uint64_t size, std::uint64_t whole);

}  // namespace sim::runtime
