#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <vector>

#include "sim/report.hpp"

namespace sim::runtime {

/// One end of a copy, or what a memset fills: rows of bytes, in slices.
struct Rows {
  /// `role` is "source" or "destination". Fails the call unless the rows lie in one allocation, or
  /// in plain host memory; for that, `unless_allocated` is the cause if it is not null.
  Rows(const cudaPitchedPtr& memory, const cudaPos& corner, const cudaExtent& extent,
       const char* role, const char* unless_allocated);

  std::byte* row(std::size_t y, std::size_t z) const { return first + y * pitch + z * slice_pitch; }
  /// Whether only the device can reach them.
  bool on_device() const { return type == cudaMemoryTypeDevice; }
  /// Their bytes. None in plain host memory, which a copy has done with when it returns.
  std::vector<Region> regions() const;

  std::byte* first = nullptr;
  std::size_t pitch = 0;
  std::size_t slice_pitch = 0;
  cudaExtent extent;
  cudaMemoryType type = cudaMemoryTypeUnregistered;
};

}  // namespace sim::runtime
