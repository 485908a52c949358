// `cudaDeviceSetLimit`. The least sizes and the rounding are an H100's.

#include <algorithm>
#include <cstdint>
#include <map>

#include "sim/runtime/context.hpp"
#include "sim/runtime/entry_points.hpp"
#include "sim/runtime/work.hpp"

namespace sim::runtime {
namespace {

/// Those that change nothing here, and are kept to be read back.
struct OtherLimits {
  std::map<cudaLimit, std::uint64_t> values = {{cudaLimitDevRuntimePendingLaunchCount, 2048},
                                               {cudaLimitMaxL2FetchGranularity, 64},
                                               {cudaLimitPersistingL2CacheSize, 0}};
};

std::uint64_t& value_of(cudaLimit limit) {
  require_no_fault();
  if (limit == cudaLimitStackSize) return context().limits.stack_bytes;
  if (limit == cudaLimitPrintfFifoSize) return context().limits.printf_bytes;
  if (limit == cudaLimitMallocHeapSize) return context().limits.heap_bytes;
  require(the<OtherLimits>().values.contains(limit), cudaErrorUnsupportedLimit);
  return the<OtherLimits>().values[limit];
}

}  // namespace

SIMULATED(cudaDeviceGetLimit)(size_t* value, cudaLimit limit) { checked(value) = value_of(limit); }

SIMULATED(cudaDeviceSetLimit)(cudaLimit limit, size_t value) {
  wait_for_device();
  if (limit == cudaLimitStackSize) {
    require(value <= 512 << 10, "A thread's stack has at most 512 KiB.");
    value = (value + 15) / 16 * 16;
  } else if (limit == cudaLimitPrintfFifoSize) {
    require(!context().has_printed, "Set it before the first kernel that calls printf.");
    value = std::max<size_t>(value, 512 << 10);
  } else if (limit == cudaLimitMallocHeapSize) {
    require(!context().has_used_heap, "Set it before the first kernel that calls malloc.");
    value = std::max<size_t>(value, 4 << 20);
  }
  value_of(limit) = value;
}

}  // namespace sim::runtime
