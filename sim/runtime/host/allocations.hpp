#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>

#include "sim/device.hpp"
#include "sim/runtime/host/call_site.hpp"

namespace sim::runtime {

inline Address address_of(const void* pointer) { return reinterpret_cast<Address>(pointer); }

inline std::byte* pointer_to(Address address) { return reinterpret_cast<std::byte*>(address); }

/// The work that last wrote to an allocation, which is to blame for what it left out.
struct Writer {
  CallSite site;
  const char* what = "";  ///< "copy", "memset" or "kernel".
  Region region = {};     ///< From the first byte that it wrote to the last.
  std::uint64_t threads = 0;
};

/// Memory that the program asked the runtime for, and its history.
struct Allocation {
  enum Origin : std::uint8_t { plain, stream_ordered, registered, variable };

  Region region;
  cudaMemoryType type = cudaMemoryTypeDevice;
  Origin origin = plain;
  CallSite allocated = {};
  CallSite freed = {};
  Writer writer = {};

  bool host_can_touch() const { return type != cudaMemoryTypeDevice; }
  /// Whether its pages came from `map_pages`.
  bool owns_pages() const { return host_can_touch() && origin != registered; }
};

/// The live allocations, and the most recently freed.
class Allocations {
 public:
  void add(const Allocation& allocation) { live_[allocation.region.address] = allocation; }
  /// Host code that touches its pages from now on will crash.
  void remove(Address base, CallSite freed);

  /// The live allocation that holds the address, or null.
  Allocation* holding(Address address);
  /// The live allocation that the address is in or closest to, if any is close.
  const Allocation* nearest(Address address) const;
  /// The freed allocation that held the address, or null.
  const Allocation* once_holding(Address address) const;

  const std::map<Address, Allocation>& live() const { return live_; }

 private:
  std::map<Address, Allocation> live_;
  std::deque<Allocation> freed_;
};

/// Zeroed host memory on pages of its own, or null.
std::byte* map_pages(std::size_t bytes);

/// The size of a page of host memory.
std::uint64_t page_bytes();

/// Whether the address is in this process's own memory.
bool is_mapped(Address address);

}  // namespace sim::runtime
