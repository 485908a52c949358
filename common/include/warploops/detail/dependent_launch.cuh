#pragma once

// A kernel normally starts a microsecond or two after the one before it has ended. From sm_90 on,
// a "programmatic dependent launch" lets it start earlier and do the waiting itself. Elsewhere
// these functions make an ordinary launch.

#include <cuda_runtime.h>

namespace warploops::detail {

/// For the first kernel: the next one may start now.
__device__ inline void let_next_kernel_start() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

/// For the second kernel, before it touches memory: returns when the first has ended, and all
/// that it wrote can be seen.
__device__ inline void wait_for_previous_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" : : : "memory");
#endif
}

/// Launches a kernel that begins with `wait_for_previous_kernel`.
template <class... Parameters, class... Arguments>
cudaError_t launch_dependent(void (*kernel)(Parameters...), dim3 blocks, dim3 threads,
                             cudaStream_t stream, Arguments... arguments) {
  // What counts is the architecture that the kernel was compiled for, not the card's: code for an
  // older one has no wait in it.
  cudaFuncAttributes compiled = {};
  const cudaError_t status = cudaFuncGetAttributes(&compiled, kernel);
  if (status != cudaSuccess) return status;

  cudaLaunchAttribute early = {};
  early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  early.val.programmaticStreamSerializationAllowed = 1;
  const unsigned attributes = compiled.ptxVersion >= 90 ? 1 : 0;
  const cudaLaunchConfig_t config = {blocks, threads, 0, stream, &early, attributes};
  return cudaLaunchKernelEx(&config, kernel, arguments...);
}

}  // namespace warploops::detail
