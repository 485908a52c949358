#pragma once

/// \file
/// The main loops of a student's executable. Nothing here is trusted: it shares their process.

#include <cstdint>

namespace marking {

/// Calls the student's `solve`. Each argument is in the low bytes of its own word.
using CallSolve = void (*)(const std::uint64_t* arguments);

/// Calls `solve` whenever the marker says so, and passes each CUDA call on to the marker's machine.
int run_on_simulator(CallSolve call_solve);

/// Holds the marker's arrays on the real GPU, and times `solve` on them.
int run_on_gpu(CallSolve call_solve);

}  // namespace marking
