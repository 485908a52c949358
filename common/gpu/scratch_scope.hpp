#pragma once

#include "gpu/memory.hpp"
#include "gpu/scratch.cuh"

namespace gpu {

/// Owns the arrays that `scratch` hands out to one step on one input. Only one may live at a time.
class ScratchScope {
 public:
  ScratchScope() = default;
  ScratchScope(const ScratchScope&) = delete;
  ScratchScope& operator=(const ScratchScope&) = delete;

  ~ScratchScope() {
    for (const auto& [array, bytes] : scratch_arrays) cudaFree(array);
    scratch_arrays.clear();
    scratch_taken = 0;
  }

  /// Leaves the arrays taken so far alone from now on: they hold what was prepared for the calls.
  void keep() { kept_ = scratch_taken; }

  /// Gets ready for another call. The arrays are poisoned, so no call can live off the last one.
  void rewind() const {
    for (std::size_t index = kept_; index < scratch_arrays.size(); ++index) {
      const auto [array, bytes] = scratch_arrays[index];
      poison(static_cast<std::byte*>(array), bytes);
    }
    scratch_taken = kept_;
  }

 private:
  std::size_t kept_ = 0;
};

}  // namespace gpu
