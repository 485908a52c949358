// The linker's `--wrap=X` sends a program's calls of X to `__wrap_X`, and keeps NVIDIA's X within
// reach as `__real_X`. This file defines `__wrap_X` for every call of the runtime.

#include "sim/runtime/entry_points.hpp"

#include <array>
#include <cstdint>
#include <exception>
#include <mutex>
#include <tuple>

#include "sim/runtime/context.hpp"
#include "sim/runtime/session.hpp"

namespace sim::runtime {
namespace {

// One function can forward calls of any signature. No call of the runtime takes a floating-point
// value, so on x86-64 and on Arm all arguments travel as words: in the integer registers first,
// then on the stack. Passing on sixteen words passes on all of them, and some that nobody reads.
using Word = std::uintptr_t;
// clang-format off
#define PARAMETERS Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, \
                   Word i, Word j, Word k, Word l, Word m, Word n, Word o, Word p
#define ARGUMENTS a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p
// clang-format on
using RealCall = cudaError_t(PARAMETERS);
using SimulatedCall = void(PARAMETERS);
using Arguments = std::array<Word, 16>;

cudaError_t simulate(const char* name, SimulatedCall* call, const Arguments& arguments) {
  const std::scoped_lock lock(the<Context>().mutex);
  try {
    if (call == nullptr) unsupported(std::string("The runtime call ") + name);
    std::apply(call, arguments);
    return cudaSuccess;
  } catch (const Failure& failure) {
    if (failure.remembered) last_error() = failure.error;
    return failure.error;
  } catch (const Error& error) {
    return last_error() = error_for(error);
  }
}

[[gnu::noinline]] cudaError_t enter(const char* name, RealCall* real, SimulatedCall* simulated,
                                    const Arguments& arguments) {
  try {
    return simulating() ? simulate(name, simulated, arguments) : std::apply(real, arguments);
  } catch (const std::exception& error) {
    end_program(error.what());
  }
}

}  // namespace

cudaError_t& last_error() {
  thread_local cudaError_t error = cudaSuccess;
  return error;
}

// A weak function that no file defines is null: that call is not supported.
#define ENTRY_POINT(symbol, call)                                        \
  extern "C" RealCall __real_##symbol;                                   \
  extern "C" [[gnu::weak]] SimulatedCall simulated_##call;               \
  extern "C" cudaError_t __wrap_##symbol(PARAMETERS) {                   \
    return enter(#call, __real_##symbol, simulated_##call, {ARGUMENTS}); \
  }

// CMake lists the symbols of the runtime that is installed.
#include "entry_points.inc"

}  // namespace sim::runtime
