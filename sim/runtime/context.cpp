#include "sim/runtime/context.hpp"

#include "sim/explain/estimate.hpp"
#include "sim/runtime/entry_points.hpp"
#include "sim/runtime/findings.hpp"
#include "sim/runtime/progress.hpp"
#include "sim/runtime/signals.hpp"

namespace sim::runtime {
namespace {

cudaError_t stop_call(const std::string& message) {
  report(Stop{.kind = StopKind::unsupported, .source = call_site().line(), .message = message});
  return context().fault = cudaErrorNotSupported;
}

}  // namespace

Call& current_call() {
  thread_local Call call;
  return call;
}

CallSite call_site() {
  Call& call = current_call();
  if (!call.site && call.name != nullptr) call.site = CallSite::returning_to(call.return_address);
  return call.site;
}

Device& device() {
  std::unique_ptr<Device>& device = context().device;
  if (!device) {
    device = make_machine(scaled_to(Options().multiprocessors), show_progress);
    watch_for_the_end();
    handle_signals();
  }
  return *device;
}

void unsupported(const std::string& what) {
  throw Failure{stop_call(what + " is not supported by the simulator. It needs a GPU.")};
}

cudaError_t error_for(const Error& error) {
  switch (error.code()) {
    case ErrorCode::invalid_value:
      return cudaErrorInvalidValue;
    case ErrorCode::invalid_configuration:
      // What a GPU answers depends on the runtime's version.
      return CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration;
    case ErrorCode::symbol_not_found:
      return cudaErrorSymbolNotFound;
    case ErrorCode::memory_allocation:
      return cudaErrorMemoryAllocation;
    case ErrorCode::cooperative_launch_too_large:
      return cudaErrorCooperativeLaunchTooLarge;
    default:
      return stop_call(error.what());
  }
}

cudaError_t fault_for(StopKind kind) {
  switch (kind) {
    case StopKind::none:
      return cudaSuccess;
    case StopKind::illegal_address:
    case StopKind::stack_overflow:
      return cudaErrorIllegalAddress;
    case StopKind::misaligned_address:
      return cudaErrorMisalignedAddress;
    case StopKind::assertion:
      return cudaErrorAssert;
    case StopKind::deadlock:
    case StopKind::budget:
      return cudaErrorLaunchTimeout;
    case StopKind::unsupported:
      return cudaErrorNotSupported;
    default:
      return cudaErrorLaunchFailure;
  }
}

void require_no_fault() { require(context().fault == cudaSuccess, context().fault); }

}  // namespace sim::runtime
