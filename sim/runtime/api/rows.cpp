#include "sim/runtime/api/rows.hpp"

#include <fmt/format.h>

#include "sim/runtime/host/causes.hpp"
#include "sim/runtime/memory.hpp"
#include "sim/runtime/registry.hpp"

namespace sim::runtime {
namespace {

[[noreturn]] void fail_as_too_long(const char* role, Region region, Region wanted) {
  Failure failure = {cudaErrorInvalidValue,
                     fmt::format("That takes {} bytes, and the {} has {}.", wanted.bytes, role,
                                 region.end() - wanted.address)};
  if (wanted.address != region.address) {
    failure.cause += " An offset that is added to a pointer counts elements, not bytes.";
  } else if (const auto factor = missing_factor(region.bytes, wanted.bytes)) {
    failure.cause += fmt::format(
        " The allocation's size looks like a count of elements, but it is measured in bytes: "
        "multiply it by sizeof the element, which would be {}.",
        *factor);
  }
  if (const Allocation* allocation = context().allocations.holding(region.address)) {
    failure.related = {{allocation->allocated.line(), "allocated here"}};
  }
  throw std::move(failure);
}

}  // namespace

Rows::Rows(const cudaPitchedPtr& memory, const cudaPos& corner, const cudaExtent& extent,
           const char* role, const char* unless_allocated)
    : first(static_cast<std::byte*>(memory.ptr)),
      pitch(memory.pitch),
      slice_pitch(memory.pitch * memory.ysize),
      extent(extent) {
  if (first == nullptr) {
    throw Failure{cudaErrorInvalidValue,
                  fmt::format("The {} is null. Its allocation failed, never ran, or set a copy of "
                              "the pointer, such as a function's parameter.",
                              role)};
  }
  require(extent.width <= memory.pitch || extent.height == 1, cudaErrorInvalidPitchValue,
          "A row is wider than its pitch. Both are in bytes.");
  first = row(corner.y, corner.z) + corner.x;
  type = memory_type(first);
  const Address start = address_of(first);
  const Region wanted = {
      start, address_of(row(extent.height - 1, extent.depth - 1)) + extent.width - start};
  if (type != cudaMemoryTypeUnregistered) {
    const Region region = device().find(start);
    if (extent.width > region.bytes || wanted.bytes > region.end() - start)
      fail_as_too_long(role, region, wanted);
    return;
  }
  require_not_freed(first, role);
  if (unless_allocated == nullptr && is_mapped(start)) return;
  std::string cause = fmt::format(
      "The {} is in no allocation: its pointer was never set, or has moved past the end.", role);
  if (const std::string variable = name_behind(first); !variable.empty()) {
    cause = fmt::format(
        "In host code, the device variable `{}` is only a stand-in: use "
        "cudaMemcpyToSymbol, cudaMemcpyFromSymbol or cudaGetSymbolAddress.",
        variable);
  } else if (is_mapped(start)) {
    cause = unless_allocated;
  }
  throw Failure{cudaErrorInvalidValue, cause};
}

std::vector<Region> Rows::regions() const {
  std::vector<Region> regions;
  if (type == cudaMemoryTypeUnregistered) return regions;
  for (std::size_t z = 0; z < extent.depth; ++z) {
    for (std::size_t y = 0; y < extent.height; ++y) {
      regions.push_back({address_of(row(y, z)), extent.width});
    }
  }
  return regions;
}

}  // namespace sim::runtime
