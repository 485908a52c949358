// The linker's `--wrap=X` sends a program's calls of X to `__wrap_X`, and keeps NVIDIA's X within
// reach as `__real_X`. This file defines `__wrap_X` for every call of the runtime.

#include "sim/runtime/entry_points.hpp"

#include <fmt/format.h>

#include <array>
#include <cstdint>
#include <exception>
#include <mutex>
#include <tuple>

#include "sim/runtime/context.hpp"
#include "sim/runtime/failed_calls.hpp"
#include "sim/runtime/findings.hpp"
#include "sim/runtime/session.hpp"
#include "support/text.hpp"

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

/// One of the runtime's symbols. Without `simulated`, the simulator lacks it.
struct EntryPoint {
  const char* name;
  bool has_per_thread_default;
  RealCall* real;
  SimulatedCall* simulated;
  SimulatedCall* const* describe;
};

cudaError_t fail(const EntryPoint& entry, const Arguments& arguments, const Failure& failure) {
  // What a launch that ended early leaves behind was reported with that launch.
  if (failure.error != context().fault) {
    std::apply(*entry.describe, arguments);
    call_failed(failure.call.empty() ? fmt::format("{}({})", entry.name, described_arguments())
                                     : failure.call,
                failure);
  }
  return last_error() = failure.error;
}

cudaError_t simulate(const EntryPoint& entry, const Arguments& arguments) {
  try {
    if (entry.simulated == nullptr) unsupported(std::string("The runtime call ") + entry.name);
    std::apply(entry.simulated, arguments);
    return cudaSuccess;
  } catch (const Answer& answer) {
    return answer.error;
  } catch (const Failure& failure) {
    return fail(entry, arguments, failure);
  } catch (const Error& error) {
    return fail(entry, arguments, {error_for(error), support::sentence(error.what())});
  }
}

[[gnu::noinline]] cudaError_t enter(const EntryPoint& entry, const void* return_address,
                                    const Arguments& arguments) {
  try {
    if (!simulating()) return std::apply(entry.real, arguments);
    const std::scoped_lock lock(context().mutex);
    device();  // With it come the checks at the program's end.
    const Call outer =
        std::exchange(current_call(), {entry.name, return_address, entry.has_per_thread_default});
    const cudaError_t error = simulate(entry, arguments);
    current_call() = outer;
    return error;
  } catch (const std::exception& error) {
    end_program(error.what());
  }
}

}  // namespace

// A weak symbol that no file defines is null: that call is not supported.
#define ENTRY_POINT(symbol, call)                                                            \
  extern "C" RealCall __real_##symbol;                                                       \
  extern "C" [[gnu::weak]] SimulatedCall simulated_##call;                                   \
  extern "C" [[gnu::weak]] SimulatedCall* const describe_##call;                             \
  extern "C" cudaError_t __wrap_##symbol(PARAMETERS) {                                       \
    static const EntryPoint entry = {#call, sizeof #symbol != sizeof #call, __real_##symbol, \
                                     simulated_##call, &describe_##call};                    \
    return enter(entry, __builtin_return_address(0), {ARGUMENTS});                           \
  }

// CMake lists the symbols of the runtime that is installed.
#include "entry_points.inc"

}  // namespace sim::runtime
