// Errors, and questions about the device: a slice of an H100, whose compute capability is the one
// that the program was built for.

#include <fmt/format.h>

#include <string_view>
#include <utility>

#include "sim/explain/estimate.hpp"
#include "sim/runtime/context.hpp"
#include "sim/runtime/entry_points.hpp"
#include "sim/runtime/failed_calls.hpp"
#include "sim/runtime/memory.hpp"
#include "sim/runtime/registry.hpp"

// Their header comes in a package of its own.
extern "C" cudaError_t cudaProfilerStart();
extern "C" cudaError_t cudaProfilerStop();

namespace sim::runtime {
namespace {

struct Settings {
  unsigned flags = cudaDeviceScheduleAuto | cudaDeviceMapHost;
};

void require_device(int ordinal) {
  require(ordinal == 0, cudaErrorInvalidDevice, "There is one device, and its number is 0.");
}

/// Each fact that the simulator states. `property` is its place in `cudaDeviceProp`.
template <class Visit>
void for_each_fact(cudaDeviceProp& card, Visit fact) {
  const Options options = device().options();
  const std::uint32_t architecture = program_architecture();
  int no_property = 0;
  // clang-format off
  fact(cudaDevAttrComputeCapabilityMajor, card.major, architecture / 10);
  fact(cudaDevAttrComputeCapabilityMinor, card.minor, architecture % 10);
  fact(cudaDevAttrMultiProcessorCount, card.multiProcessorCount, options.multiprocessors);
  fact(cudaDevAttrL2CacheSize, card.l2CacheSize, options.l2_bytes);
  fact(cudaDevAttrWarpSize, card.warpSize, 32);
  fact(cudaDevAttrMaxThreadsPerBlock, card.maxThreadsPerBlock, limits::threads_per_block);
  fact(cudaDevAttrMaxBlockDimX, card.maxThreadsDim[0], limits::block.x);
  fact(cudaDevAttrMaxBlockDimY, card.maxThreadsDim[1], limits::block.y);
  fact(cudaDevAttrMaxBlockDimZ, card.maxThreadsDim[2], limits::block.z);
  fact(cudaDevAttrMaxGridDimX, card.maxGridSize[0], limits::grid.x);
  fact(cudaDevAttrMaxGridDimY, card.maxGridSize[1], limits::grid.y);
  fact(cudaDevAttrMaxGridDimZ, card.maxGridSize[2], limits::grid.z);
  fact(cudaDevAttrMaxThreadsPerMultiProcessor, card.maxThreadsPerMultiProcessor,
       limits::threads_per_multiprocessor);
  fact(cudaDevAttrMaxBlocksPerMultiprocessor, card.maxBlocksPerMultiProcessor,
       limits::blocks_per_multiprocessor);
  fact(cudaDevAttrMaxSharedMemoryPerBlock, card.sharedMemPerBlock, limits::shared_bytes_per_block);
  fact(cudaDevAttrMaxSharedMemoryPerBlockOptin, card.sharedMemPerBlockOptin,
       limits::shared_bytes_per_block_opt_in);
  fact(cudaDevAttrMaxSharedMemoryPerMultiprocessor, card.sharedMemPerMultiprocessor,
       limits::shared_bytes_per_multiprocessor);
  fact(cudaDevAttrReservedSharedMemoryPerBlock, card.reservedSharedMemPerBlock,
       limits::reserved_shared_bytes_per_block);
  fact(cudaDevAttrMaxRegistersPerBlock, card.regsPerBlock, 65536);
  fact(cudaDevAttrMaxRegistersPerMultiprocessor, card.regsPerMultiprocessor, 65536);
  fact(cudaDevAttrTotalConstantMemory, card.totalConstMem, 65536);
  fact(cudaDevAttrMaxPitch, card.memPitch, 0x7fffffff);
  fact(cudaDevAttrClockRate, no_property, 1'755'000);
  fact(cudaDevAttrMemoryClockRate, no_property,
       2'619'000ULL * options.multiprocessors / h100_multiprocessors);
  fact(cudaDevAttrGlobalMemoryBusWidth, card.memoryBusWidth, 5120);
  fact(cudaDevAttrConcurrentKernels, card.concurrentKernels, 1);
  fact(cudaDevAttrAsyncEngineCount, card.asyncEngineCount, 3);
  fact(cudaDevAttrUnifiedAddressing, card.unifiedAddressing, 1);
  fact(cudaDevAttrCanMapHostMemory, card.canMapHostMemory, 1);
  fact(cudaDevAttrHostRegisterSupported, card.hostRegisterSupported, 1);
  fact(cudaDevAttrManagedMemory, card.managedMemory, 1);
  fact(cudaDevAttrConcurrentManagedAccess, card.concurrentManagedAccess, 1);
  fact(cudaDevAttrCooperativeLaunch, card.cooperativeLaunch, 1);
  fact(cudaDevAttrMemoryPoolsSupported, card.memoryPoolsSupported, 1);
  fact(cudaDevAttrGlobalL1CacheSupported, card.globalL1CacheSupported, 1);
  fact(cudaDevAttrLocalL1CacheSupported, card.localL1CacheSupported, 1);
  // clang-format on
}

}  // namespace

SIMULATED(cudaPeekAtLastError)() {
  if (last_error() != cudaSuccess) throw Answer{last_error()};
}

SIMULATED(cudaGetLastError)() {
  if (last_error() == cudaSuccess) return;
  error_is_fetched();
  throw Answer{std::exchange(last_error(), cudaSuccess)};
}

SIMULATED(cudaDeviceSynchronize)() {
  require_no_capture(true);
  wait_for_device();
}

SIMULATED(cudaDeviceReset)() {
  const bool had_fault = std::exchange(context().fault, cudaSuccess) != cudaSuccess;
  wait_for_device();
  free_all();
  device().reset_variables();
  context().limits = {};
  context().has_printed = context().has_used_heap = false;
  // A process that has had a fault does not get the card back.
  if (had_fault) context().fault = cudaErrorDevicesUnavailable;
}

SIMULATED(cudaGetDeviceProperties)(cudaDeviceProp* card, int ordinal) {
  require_device(ordinal);
  checked(card) = {};
  std::string_view("warploops simulator").copy(card->name, sizeof card->name - 1);
  card->totalGlobalMem = device().options().memory_bytes;
  for_each_fact(*card, [](cudaDeviceAttr, auto& property, auto value) { property = value; });
}

// Any other attribute is about something that the simulator does not have, and is 0.
SIMULATED(cudaDeviceGetAttribute)(int* answer, cudaDeviceAttr asked, int ordinal) {
  require_device(ordinal);
  require(asked > 0 && asked < cudaDevAttrMax);
  checked(answer) = 0;
  cudaDeviceProp unused;
  for_each_fact(unused, [&](cudaDeviceAttr attribute, auto&, auto value) {
    if (attribute == asked) *answer = static_cast<int>(value);
  });
}

SIMULATED(cudaDriverGetVersion)(int* version) { checked(version) = CUDART_VERSION; }
SIMULATED(cudaGetDeviceCount)(int* count) { checked(count) = 1; }
SIMULATED(cudaGetDevice)(int* ordinal) { checked(ordinal) = 0; }
SIMULATED(cudaSetDevice)(int ordinal) { require_device(ordinal); }
SIMULATED(cudaInitDevice)(int ordinal, unsigned, unsigned) { require_device(ordinal); }
SIMULATED(cudaSetDeviceFlags)(unsigned flags) { the<Settings>().flags = flags; }
SIMULATED(cudaGetDeviceFlags)(unsigned* flags) { checked(flags) = the<Settings>().flags; }
SIMULATED(cudaDeviceGetStreamPriorityRange)(int* least, int* greatest) {
  if (least != nullptr) *least = 0;
  if (greatest != nullptr) *greatest = 0;
}
// No profiler is attached.
SIMULATED(cudaProfilerStart)() {}
SIMULATED(cudaProfilerStop)() {}
// A preference, which a GPU is free to ignore too.
SIMULATED(cudaDeviceSetCacheConfig)(cudaFuncCache preference) {
  require(preference <= cudaFuncCachePreferEqual);
}

}  // namespace sim::runtime
