#pragma once

#include <cuda_runtime_api.h>

#include <chrono>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>

#include "sim/device.hpp"
#include "sim/runtime/session.hpp"

namespace sim::runtime {

/// Whole numbers, so that the time between two events does not depend on how late they are.
using Picoseconds = std::chrono::duration<std::int64_t, std::pico>;

/// What all simulated calls share.
struct Context {
  std::recursive_mutex mutex;  ///< Held through each call.
  std::unique_ptr<Device> device;
  Observer* observer = nullptr;     ///< The newest one alive.
  cudaError_t fault = cudaSuccess;  ///< Set by a launch that ended early. It fails later calls.
  bool cold_cache = false;
  Picoseconds time = {};  ///< The estimated time of all operations so far: what events record.
  std::string output;     ///< From `printf`. A GPU, too, holds it back until the host waits.
};

/// The simulated GPU. The machine is made on first use, unless another device was installed.
Device& device();

/// Runs a launch, and tells the observer.
void run(Launch launch, bool from_graph);

/// Tells the observer of anything but a launch.
void note(const Operation& operation);

/// Tells the observer why a launch is refused, and fails the call.
[[noreturn]] void refuse(cudaError_t error, const std::string& reason);

/// Tells the observer that the simulator lacks `what`, and fails the call.
[[noreturn]] void unsupported(const std::string& what);

/// The runtime's error for a call that the device refused. If a GPU would have accepted the call,
/// the observer is told.
cudaError_t error_for(const Error& error);

/// Fails the call if a launch has ended early.
void require_no_fault();

/// What a wait for the device comes to. Work runs when it is submitted, so none is ever left.
void synchronize();

/// Prints problems that no observer took, and sees to a non-zero exit status.
void report_untaken(const Profile& profile);

/// Prints `message`, and ends the process with a non-zero status.
[[noreturn]] void end_program(const std::string& message);

}  // namespace sim::runtime
