// Allocation.

#include "sim/runtime/memory.hpp"

#include <cstdlib>
#include <map>
#include <memory>

#include "sim/runtime/context.hpp"
#include "sim/runtime/entry_points.hpp"

namespace sim::runtime {
namespace {

struct Allocation {
  cudaMemoryType type = cudaMemoryTypeDevice;
  std::uint64_t bytes = 0;
  std::shared_ptr<void> host_memory;  ///< If it is ours to free.
};

using Allocations = std::map<Address, Allocation>;

void* allocate(std::size_t bytes) {
  require_no_fault();
  if (bytes == 0) return nullptr;
  const Address address = device().allocate(bytes);
  the<Allocations>()[address] = {.bytes = bytes, .host_memory = {}};
  return pointer_to(address);
}

void share(void* memory, const Allocation& allocation) {
  const Address address = device().share({static_cast<std::byte*>(memory), allocation.bytes});
  the<Allocations>()[address] = allocation;
}

void release(void* pointer, bool is_host_memory) {
  if (pointer == nullptr) return;
  const auto found = the<Allocations>().find(address_of(pointer));
  require(found != the<Allocations>().end());
  require((found->second.type == cudaMemoryTypeHost) == is_host_memory);
  device().release(found->first);
  the<Allocations>().erase(found);
}

}  // namespace

std::byte* allocate_mapped(std::size_t bytes, cudaMemoryType type) {
  require_no_fault();
  if (bytes == 0) return nullptr;
  require(bytes <= device().options().memory_bytes, cudaErrorMemoryAllocation);
  constexpr std::size_t alignment = 256;
  std::size_t room = bytes + alignment;
  void* memory = std::calloc(room, 1);
  require(memory != nullptr, cudaErrorMemoryAllocation);
  const Allocation allocation = {type, bytes, {memory, std::free}};
  share(std::align(alignment, bytes, memory, room), allocation);
  return static_cast<std::byte*>(memory);
}

cudaMemoryType memory_type(const void* pointer) {
  const Region region = device().find(address_of(pointer));
  if (region.bytes == 0) return cudaMemoryTypeUnregistered;
  const auto found = the<Allocations>().find(region.address);
  return found == the<Allocations>().end() ? cudaMemoryTypeDevice : found->second.type;
}

void free_all() {
  for (const auto& [address, allocation] : the<Allocations>()) device().release(address);
  the<Allocations>().clear();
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

SIMULATED(cudaMallocManaged)(void** pointer, size_t bytes, unsigned /*flags*/) {
  checked(pointer) = allocate_mapped(bytes, cudaMemoryTypeManaged);
}

SIMULATED(cudaHostAlloc)(void** pointer, size_t bytes, unsigned /*flags*/) {
  checked(pointer) = allocate_mapped(bytes, cudaMemoryTypeHost);
}

SIMULATED(cudaMallocHost)(void** pointer, size_t bytes) {
  simulated_cudaHostAlloc(pointer, bytes, 0);
}

SIMULATED(cudaHostRegister)(void* pointer, size_t bytes, unsigned /*flags*/) {
  require(pointer != nullptr && bytes > 0);
  require(memory_type(pointer) == cudaMemoryTypeUnregistered, cudaErrorHostMemoryAlreadyRegistered);
  share(pointer, {cudaMemoryTypeHost, bytes, {}});
}

SIMULATED(cudaHostGetDevicePointer)(void** pointer, void* host, unsigned /*flags*/) {
  require(memory_type(host) == cudaMemoryTypeHost);
  checked(pointer) = host;
}

SIMULATED(cudaFree)(void* pointer) {
  require_no_capture();
  release(pointer, false);
  synchronize();
}

SIMULATED(cudaFreeHost)(void* pointer) { release(pointer, true); }

SIMULATED(cudaHostUnregister)(void* pointer) {
  require(memory_type(pointer) == cudaMemoryTypeHost, cudaErrorHostMemoryNotRegistered);
  release(pointer, true);
}

SIMULATED(cudaMallocAsync)(void** pointer, size_t bytes, cudaStream_t stream) {
  submit(stream, {.type = cudaGraphNodeTypeMemAlloc});
  checked(pointer) = allocate(bytes);
}

SIMULATED(cudaFreeAsync)(void* pointer, cudaStream_t stream) {
  // The memory goes when the task does: at once in a stream, and in a graph with the graph.
  const std::shared_ptr<void> memory(pointer, [](void* last_use) {
    if (the<Allocations>().erase(address_of(last_use)) > 0) device().release(address_of(last_use));
  });
  require(pointer == nullptr || the<Allocations>().contains(address_of(pointer)));
  submit(stream, {cudaGraphNodeTypeMemFree, [memory](bool) {}});
}

SIMULATED(cudaMemGetInfo)(size_t* free, size_t* total) {
  size_t left = checked(total) = device().options().memory_bytes;
  for (const auto& [address, allocation] : the<Allocations>()) {
    if (allocation.type == cudaMemoryTypeDevice) left -= std::min(left, allocation.bytes);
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
  require(memory_type(pointer) == cudaMemoryTypeManaged);
}
SIMULATED(cudaMemAdvise)(const void* pointer, size_t, cudaMemoryAdvise, cudaMemLocation) {
  require(memory_type(pointer) == cudaMemoryTypeManaged);
}
#else
SIMULATED(cudaMemPrefetchAsync)(const void* pointer, size_t, int, cudaStream_t) {
  require(memory_type(pointer) == cudaMemoryTypeManaged);
}
SIMULATED(cudaMemAdvise)(const void* pointer, size_t, cudaMemoryAdvise, int) {
  require(memory_type(pointer) == cudaMemoryTypeManaged);
}
#endif
SIMULATED(cudaStreamAttachMemAsync)(cudaStream_t, void* pointer, size_t, unsigned) {
  require(memory_type(pointer) == cudaMemoryTypeManaged);
}

}  // namespace sim::runtime
