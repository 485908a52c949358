// Allocation.

#include "sim/runtime/memory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include "sim/runtime/context.hpp"
#include "sim/runtime/entry_points.hpp"

namespace sim::runtime {
namespace {

void* allocate(std::size_t bytes, Allocation::Origin origin = Allocation::plain) {
  require_no_fault();
  require(static_cast<std::ptrdiff_t>(bytes) >= 0, cudaErrorMemoryAllocation,
          "The size is negative, or was worked out in an int that overflowed.");
  if (bytes == 0) return nullptr;
  const Address address = device().allocate(bytes);
  context().allocations.add({{address, bytes}, cudaMemoryTypeDevice, origin, call_site()});
  return pointer_to(address);
}

void share(std::span<std::byte> memory, cudaMemoryType type, Allocation::Origin origin) {
  context().allocations.add({{device().share(memory), memory.size()}, type, origin, call_site()});
}

/// The allocation that a call which frees device memory, or else host memory, was given.
const Allocation& to_free(void* pointer, bool is_host_memory) {
  require_no_fault();
  require_not_freed(pointer, "memory");
  const Allocation* allocation = context().allocations.holding(address_of(pointer));
  require(allocation != nullptr,
          "CUDA did not allocate this. Give it the pointer that cudaMalloc set, not that pointer's "
          "address; memory from malloc or new needs free or delete.");
  const auto require_that = [&](bool condition, const char* cause) {
    if (condition) return;
    throw Failure{cudaErrorInvalidValue, cause, {{allocation->allocated.line(), "allocated here"}}};
  };
  require_that(allocation->region.address == address_of(pointer),
               "The pointer leads into an allocation, and not to its start.");
  require_that(
      (allocation->type == cudaMemoryTypeHost) == is_host_memory,
      is_host_memory ? "This memory needs cudaFree." : "Pinned memory needs cudaFreeHost.");
  require_that(allocation->origin != Allocation::variable, "A variable cannot be freed.");
  return *allocation;
}

void release(Address address, CallSite site) {
  const Allocation* allocation = context().allocations.holding(address);
  if (allocation == nullptr) return;
  const GuardLowered lowered;
  context().guard.forget(*allocation);
  device().release(address);
  context().allocations.remove(address, site);
}

void wait_and_release(void* pointer, bool is_host_memory) {
  if (pointer == nullptr) return require_no_fault();
  to_free(pointer, is_host_memory);
  wait_for_device();
  release(address_of(pointer), call_site());
}

void require_managed(const void* pointer) {
  require(memory_type(pointer) == cudaMemoryTypeManaged,
          "The memory is not from cudaMallocManaged.");
}

/// To any work that is not ordered with it, allocating or freeing is as bad as writing all of it.
Job job_on_all_of(Region region, const char* name) {
  Job job = {name, call_site()};
  if (region.bytes > 0) job.footprint.regions[Footprint::written] = {region};
  return job;
}

}  // namespace

std::byte* allocate_mapped(std::size_t bytes, cudaMemoryType type, Allocation::Origin origin) {
  require_no_fault();
  if (bytes == 0) return nullptr;
  std::byte* memory = bytes <= device().options().memory_bytes ? map_pages(bytes) : nullptr;
  require(memory != nullptr, cudaErrorMemoryAllocation);
  share({memory, bytes}, type, origin);
  if (type == cudaMemoryTypeManaged && device().options().checks) {
    std::fill_n(reinterpret_cast<std::uint32_t*>(memory), bytes / 4, unwritten_word);
  }
  return memory;
}

cudaMemoryType memory_type(const void* pointer) {
  const Allocation* allocation = context().allocations.holding(address_of(pointer));
  if (allocation != nullptr) return allocation->type;
  return device().find(address_of(pointer)).bytes == 0 ? cudaMemoryTypeUnregistered
                                                       : cudaMemoryTypeDevice;
}

void require_not_freed(const void* pointer, const char* role) {
  if (context().allocations.holding(address_of(pointer)) != nullptr) return;
  const Allocation* freed = context().allocations.once_holding(address_of(pointer));
  if (freed == nullptr) return;
  throw Failure{cudaErrorInvalidValue,
                fmt::format("The {} has been freed already.", role),
                {{freed->freed.line(), "freed here"}, {freed->allocated.line(), "allocated here"}}};
}

void free_all() {
  std::vector<Address> addresses;
  for (const auto& [address, allocation] : context().allocations.live()) {
    if (allocation.origin != Allocation::variable) addresses.push_back(address);
  }
  for (const Address address : addresses) release(address, call_site());
}

SIMULATED(cudaMalloc)(void** pointer, size_t bytes) {
  require_no_capture();
  checked(pointer) = allocate(bytes);
}

SIMULATED(cudaMallocPitch)(void** pointer, size_t* pitch, size_t width, size_t height) {
  constexpr size_t row_alignment = 512;
  checked(pitch) = (width + row_alignment - 1) / row_alignment * row_alignment;
  require(*pitch >= width && (height == 0 || *pitch <= SIZE_MAX / height),
          cudaErrorMemoryAllocation);
  simulated_cudaMalloc(pointer, *pitch * height);
}

SIMULATED(cudaMallocManaged)(void** pointer, size_t bytes, unsigned flags) {
  require_no_capture();
  require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost,
          "The flags are cudaMemAttachGlobal, which is the default, or cudaMemAttachHost.");
  checked(pointer) = allocate_mapped(bytes, cudaMemoryTypeManaged);
}

SIMULATED(cudaHostAlloc)(void** pointer, size_t bytes, unsigned /*flags*/) {
  require_no_capture();
  checked(pointer) = allocate_mapped(bytes, cudaMemoryTypeHost);
}

SIMULATED(cudaMallocHost)(void** pointer, size_t bytes) {
  simulated_cudaHostAlloc(pointer, bytes, 0);
}

SIMULATED(cudaHostRegister)(void* pointer, size_t bytes, unsigned /*flags*/) {
  require(pointer != nullptr && bytes > 0);
  require(memory_type(pointer) == cudaMemoryTypeUnregistered, cudaErrorHostMemoryAlreadyRegistered);
  share({static_cast<std::byte*>(pointer), bytes}, cudaMemoryTypeHost, Allocation::registered);
}

SIMULATED(cudaHostGetDevicePointer)(void** pointer, void* host, unsigned /*flags*/) {
  require(memory_type(host) == cudaMemoryTypeHost);
  checked(pointer) = host;
}

SIMULATED(cudaFree)(void* pointer) {
  require_no_capture();
  if (pointer == nullptr || to_free(pointer, false).origin != Allocation::stream_ordered) {
    return wait_and_release(pointer, false);
  }
  // For memory from cudaMallocAsync, it does not wait.
  Moment now = context().timeline.host();
  check_order(job_on_all_of(to_free(pointer, false).region, "freeing"), {now});
  release(address_of(pointer), call_site());
}

SIMULATED(cudaFreeHost)(void* pointer) { wait_and_release(pointer, true); }

SIMULATED(cudaHostUnregister)(void* pointer) {
  require(memory_type(pointer) == cudaMemoryTypeHost, cudaErrorHostMemoryNotRegistered);
  wait_and_release(pointer, true);
}

SIMULATED(cudaMallocAsync)(void** pointer, size_t bytes, cudaStream_t stream) {
  next_turn(stream);  // The stream has to exist.
  checked(pointer) = allocate(bytes, Allocation::stream_ordered);
  const Job job = job_on_all_of({address_of(*pointer), bytes}, "cudaMallocAsync");
  submit(stream, {cudaGraphNodeTypeMemAlloc, [job](Turn turn) { record(job, turn); }});
}

SIMULATED(cudaFreeAsync)(void* pointer, cudaStream_t stream) {
  const Job job =
      job_on_all_of(pointer == nullptr ? Region{} : to_free(pointer, false).region, "freeing");
  // The memory goes when the task does: at once in a stream, and in a graph with the graph.
  const std::shared_ptr<void> memory(
      pointer, [site = job.site](void* last_use) { release(address_of(last_use), site); });
  submit(stream, {cudaGraphNodeTypeMemFree, [memory, job](Turn turn) { check_order(job, turn); }});
}

SIMULATED(cudaMemGetInfo)(size_t* free, size_t* total) {
  require_no_fault();
  size_t left = checked(total) = device().options().memory_bytes;
  for (const auto& [address, allocation] : context().allocations.live()) {
    if (!allocation.host_can_touch()) left -= std::min(left, allocation.region.bytes);
  }
  checked(free) = left;
}

SIMULATED(cudaPointerGetAttributes)(cudaPointerAttributes* attributes, const void* pointer) {
  const cudaMemoryType type = memory_type(pointer);
  checked(attributes) = {};
  attributes->type = type;
  attributes->device = type == cudaMemoryTypeUnregistered ? cudaInvalidDeviceId : 0;
  if (type != cudaMemoryTypeUnregistered) attributes->devicePointer = const_cast<void*>(pointer);
  if (type != cudaMemoryTypeDevice) attributes->hostPointer = const_cast<void*>(pointer);
}

// Managed memory is in one place here, so hints on where to keep it change nothing.
#if CUDART_VERSION >= 13000
SIMULATED(cudaMemPrefetchAsync)(const void* pointer, size_t, cudaMemLocation, unsigned,
                                cudaStream_t) {
  require_managed(pointer);
}
SIMULATED(cudaMemAdvise)(const void* pointer, size_t, cudaMemoryAdvise, cudaMemLocation) {
  require_managed(pointer);
}
#else
SIMULATED(cudaMemPrefetchAsync)(const void* pointer, size_t, int, cudaStream_t) {
  require_managed(pointer);
}
SIMULATED(cudaMemAdvise)(const void* pointer, size_t, cudaMemoryAdvise, int) {
  require_managed(pointer);
}
#endif
SIMULATED(cudaStreamAttachMemAsync)(cudaStream_t, void* pointer, size_t, unsigned) {
  require_managed(pointer);
}

}  // namespace sim::runtime
