#include "sim/command/bridge/library.hpp"

#include <dlfcn.h>

#include <map>
#include <mutex>
#include <string>
#include <string_view>

#include "sim/runtime/context.hpp"
#include "sim/runtime/entry_points.hpp"
#include "sim/runtime/findings.hpp"

// Under other names, as the headers declare them with their real types. The linker's `--wrap` makes
// each the simulator's version, if there is one.
#define CALL(name) void call_##name() __asm__(#name);
#include "calls.inc"
#undef CALL

void* warploops_find_call(const char* name) {
  static const std::map<std::string_view, void (*)()> calls = {
#define CALL(name) {#name, call_##name},
#include "calls.inc"
#undef CALL
  };
  const auto found = calls.find(name);
  return found == calls.end() ? nullptr : reinterpret_cast<void*>(found->second);
}

void warploops_stop_at_call(const char* name, const void* return_address) {
  using namespace sim::runtime;
  const std::scoped_lock lock(context().mutex);
  current_call() = {name, return_address};
  try {
    unsupported(std::string("The library call ") + name);
  } catch (const Failure&) {
    end_program(std::string(name) + " cannot return");
  }
}

// NOLINTBEGIN(readability-identifier-naming): the linker chooses these names.
extern "C" void __real__Exit(int status);

/// The simulator flushes `std::cout` before it ends a program. But this library has its own, so
/// here is the same for the program's.
extern "C" void __wrap__Exit(int status) {
  void* cout = dlsym(RTLD_DEFAULT, "_ZSt4cout");
  void* flush = dlsym(RTLD_DEFAULT, "_ZNSo5flushEv");
  // Before GCC 13 it stays all zeros, unless some file of the program includes <iostream>.
  const bool is_constructed = cout != nullptr && *static_cast<void**>(cout) != nullptr;
  if (is_constructed && flush != nullptr) reinterpret_cast<void (*)(void*)>(flush)(cout);
  __real__Exit(status);
}
// NOLINTEND(readability-identifier-naming)
