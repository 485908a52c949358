#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

#include "sim/device.hpp"
#include "sim/runtime/graph.hpp"

namespace sim::runtime {

inline Address address_of(const void* pointer) { return reinterpret_cast<Address>(pointer); }

inline std::byte* pointer_to(Address address) { return reinterpret_cast<std::byte*>(address); }

/// Zeroed host memory that kernels can use too: pinned or managed.
std::byte* allocate_mapped(std::size_t bytes, cudaMemoryType type);

/// What kind of memory a pointer leads into.
cudaMemoryType memory_type(const void* pointer);

/// Frees all that the program has allocated.
void free_all();

/// The work of a memset. Its arguments are checked now.
Task fill_task(const cudaMemsetParams& fill);

/// The work of a copy. Its arguments are checked now.
Task copy_task(const cudaMemcpy3DParms& copy);
Task copy_task(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind);

}  // namespace sim::runtime
