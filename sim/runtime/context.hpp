#pragma once

#include <cuda_runtime_api.h>

#include <memory>
#include <mutex>
#include <string>

#include "sim/device.hpp"
#include "sim/runtime/host/allocations.hpp"
#include "sim/runtime/host/call_site.hpp"
#include "sim/runtime/host/page_guard.hpp"
#include "sim/runtime/host/the.hpp"
#include "sim/runtime/host/timeline.hpp"
#include "sim/runtime/session.hpp"

namespace sim::runtime {

/// The call of the runtime that is being carried out.
struct Call {
  const char* name = nullptr;
  const void* return_address = nullptr;
  bool has_per_thread_default = false;  ///< Compiled with `--default-stream per-thread`.
  CallSite site = {};                   ///< Once it is known: see `call_site`.
};

/// What all simulated calls share.
struct Context {
  std::recursive_mutex mutex;  ///< Held through each call.
  std::unique_ptr<Device> device;
  Observer* observer = nullptr;     ///< The newest one alive.
  cudaError_t fault = cudaSuccess;  ///< Set by a launch that ended early. It fails later calls.
  bool cold_cache = false;
  Limits limits;
  bool has_printed = false;  ///< From then on, the size of its buffer is fixed. So is the heap's.
  bool has_used_heap = false;
  Allocations allocations;
  Timeline timeline;
  PageGuard guard;
};

inline Context& context() { return the<Context>(); }

/// This thread's. It has no name outside the runtime.
Call& current_call();

/// Where the program made that call.
CallSite call_site();

/// The simulated GPU. The machine is made on first use, unless another device was installed.
Device& device();

/// Tells the observer that the simulator lacks `what`, and fails the call.
[[noreturn]] void unsupported(const std::string& what);

/// The runtime's error for a call that the device refused. If a GPU would have accepted the call,
/// the observer is told.
cudaError_t error_for(const Error& error);

/// The error that a launch which ended this way leaves behind.
cudaError_t fault_for(StopKind kind);

/// Fails the call if a launch has ended early.
void require_no_fault();

}  // namespace sim::runtime
