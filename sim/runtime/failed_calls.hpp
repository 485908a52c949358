#pragma once

/// \file
/// A call that fails is a hazard, unless the program fetches the error with `cudaGetLastError` and
/// goes on. So each thread's last failure is held back until it is clear which of the two it is.

#include <cuda_runtime_api.h>

#include <string>

#include "sim/runtime/entry_points.hpp"

namespace sim::runtime {

/// This thread's last error.
cudaError_t& last_error();

/// The current call, which the program wrote as `call`, has failed.
void call_failed(const std::string& call, const Failure& failure);

/// The current call is `cudaGetLastError`.
void error_is_fetched();

/// This thread asks for more work, so it has dealt with an error that it fetched.
void program_goes_on();

/// Reports all that is held back.
void settle_failed_calls(bool goes_on);

}  // namespace sim::runtime
