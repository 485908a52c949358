// The pool behind `cudaMallocAsync`. Programs set its release threshold so that a card reuses freed
// memory. Here nothing is reused, which is how a use after free is caught, so it is only kept.

#include <cstdint>

#include "sim/runtime/context.hpp"
#include "sim/runtime/entry_points.hpp"

namespace sim::runtime {
namespace {

struct MemoryPool {
  std::uint64_t release_threshold = 0;
};

cudaMemPool_t default_pool() { return reinterpret_cast<cudaMemPool_t>(&the<MemoryPool>()); }

std::uint64_t& attribute_of(cudaMemPool_t pool, cudaMemPoolAttr attribute) {
  require(pool == default_pool());
  if (attribute != cudaMemPoolAttrReleaseThreshold) {
    unsupported("A memory pool's attribute other than its release threshold");
  }
  return the<MemoryPool>().release_threshold;
}

}  // namespace

SIMULATED(cudaDeviceGetDefaultMemPool)(cudaMemPool_t* pool, int ordinal) {
  require(ordinal == 0, cudaErrorInvalidDevice);
  checked(pool) = default_pool();
}

SIMULATED(cudaDeviceGetMemPool)(cudaMemPool_t* pool, int ordinal) {
  simulated_cudaDeviceGetDefaultMemPool(pool, ordinal);
}

SIMULATED(cudaMemPoolSetAttribute)(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  attribute_of(pool, attribute) = checked(static_cast<std::uint64_t*>(value));
}

SIMULATED(cudaMemPoolGetAttribute)(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  checked(static_cast<std::uint64_t*>(value)) = attribute_of(pool, attribute);
}

SIMULATED(cudaMemPoolTrimTo)(cudaMemPool_t pool, size_t /*bytes_to_keep*/) {
  require(pool == default_pool());
}

}  // namespace sim::runtime
