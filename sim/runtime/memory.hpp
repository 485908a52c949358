#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

#include "sim/device.hpp"
#include "sim/runtime/graph.hpp"

namespace sim::runtime {

/// Host memory that kernels can use too: pinned or managed.
std::byte* allocate_mapped(std::size_t bytes, cudaMemoryType type,
                           Allocation::Origin origin = Allocation::plain);

/// What kind of memory a pointer leads into.
cudaMemoryType memory_type(const void* pointer);

/// Frees all that the program has allocated.
void free_all();

/// Fails the call if the pointer leads into memory that was freed.
void require_not_freed(const void* pointer, const char* role);

/// The work of a memset. Its arguments are checked now.
Task fill_task(const cudaMemsetParams& fill);

/// The work of a copy. Its arguments are checked now.
Task copy_task(const cudaMemcpy3DParms& copy, bool is_synchronous = false);
Task copy_task(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind);

}  // namespace sim::runtime
