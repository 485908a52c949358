// Defines every call of the CUDA runtime, and passes it on to the simulator's shared library.
//
// nvcc-sim merges this into each object file that it makes. Whoever links that, with whatever
// flags, finds `cudaMalloc` defined already, and takes nothing from NVIDIA's libraries. All here is
// weak, so that one copy serves the program, and hidden, so that `read` and `clock` are replaced
// only for the program's own code.

#include <dlfcn.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <iterator>

#include "sim/command/bridge/library.hpp"

namespace warploops_bridge {

// As in sim/runtime/entry_points.cpp, sixteen words hold the arguments of any call.
using Word = std::uintptr_t;
// clang-format off
#define PARAMETERS Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, \
                   Word i, Word j, Word k, Word l, Word m, Word n, Word o, Word p
#define ARGUMENTS a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p
// clang-format on
using Function = Word(PARAMETERS);

#define CALL(name) index_of_##name,
enum Index : std::uint16_t {
#include "calls.inc"
};
#undef CALL

#define CALL(name) #name,
constexpr const char* names[] = {
#include "calls.inc"
};
#undef CALL

[[gnu::weak]] Function* calls[std::size(names)];
[[gnu::weak]] decltype(&warploops_stop_at_call) stop_at_call;

/// Runs before the constructors of the program's globals, which register its kernels.
[[gnu::weak, gnu::constructor(101)]] void load_simulator() {
  if (stop_at_call != nullptr) return;
  void* library = dlopen(SIMULATOR, RTLD_NOW);
  if (library == nullptr) {
    std::fprintf(stderr, "warploops: %s. `./course nvcc` builds the simulator.\n", dlerror());
    std::exit(EXIT_FAILURE);
  }
  const auto find_call =
      reinterpret_cast<decltype(&warploops_find_call)>(dlsym(library, "warploops_find_call"));
  for (std::size_t index = 0; index < std::size(names); ++index) {
    calls[index] = reinterpret_cast<Function*>(find_call(names[index]));
  }
  stop_at_call = reinterpret_cast<decltype(stop_at_call)>(dlsym(library, "warploops_stop_at_call"));
}

// `__asm__` gives the name for the linker. In C++, the headers have taken some of them.
#define CALL(name)                                           \
  [[gnu::weak]] Word call_##name(PARAMETERS) __asm__(#name); \
  Word call_##name(PARAMETERS) { return calls[index_of_##name](ARGUMENTS); }
#include "calls.inc"
#undef CALL

#define CALL(name)                                 \
  [[gnu::weak]] void call_##name() __asm__(#name); \
  void call_##name() { stop_at_call(#name, __builtin_return_address(0)); }
#include "vendor_calls.inc"
#undef CALL

}  // namespace warploops_bridge
