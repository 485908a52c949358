// The calls of the C and C++ libraries that the linker sends here, as it does the runtime's.

#include "sim/runtime/c_library.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <utility>
#include <vector>

#include "sim/runtime/findings.hpp"
#include "sim/runtime/host_access.hpp"

namespace sim::runtime {
namespace {

using Word = std::uintptr_t;

std::atomic<bool> has_launched = false;
/// Where clocks have been read, by a hash. Libraries read them too, so the last place would not do.
std::array<std::atomic<const void*>, 61> clock_reads;

struct Timed {
  CallSite launch;
  Moment end;
  std::vector<const void*> earlier_reads;
};

/// The kernel of the operating system does not fault on a guarded page: it fails the call.
void before_transfer(Word memory, Word bytes, bool writes, const void* return_address) {
  if (!has_launched || current_call().name != nullptr || bytes == 0) return;
  const std::scoped_lock lock(context().mutex);
  if (!context().guard.empty()) check_host_access({{memory, bytes}, writes, return_address, true});
}

void before_clock(const void* return_address) {
  if (current_call().name != nullptr) return;
  clock_reads[address_of(return_address) % clock_reads.size()] = return_address;
  if (!has_launched) return;
  const std::scoped_lock lock(context().mutex);
  if (!the<Timed>().launch) return;
  const CallSite stop = CallSite::returning_to(return_address);
  if (!stop.is_own()) return;
  const Timed timed = std::exchange(the<Timed>(), {});
  const auto is_own = [](const void* read) { return CallSite::returning_to(read).is_own(); };
  if (std::ranges::none_of(timed.earlier_reads, is_own)) return;
  report({.kind = HazardKind::timing,
          .source = stop.line(),
          .other = timed.launch.line(),
          .message = context().timeline.host().includes(timed.end)
                         ? "The host's clock times a launch. Here that measures the simulator, and "
                           "says nothing of a card."
                         : "The host's clock times a launch without waiting for it. On a card that "
                           "leaves the kernel out, and here it measures the simulator.",
          .advice = "Record an event before and after it, wait for the second, and ask "
                    "cudaEventElapsedTime.",
          .other_role = "launched here"},
         Level::note);
}

}  // namespace

void launch_may_be_timed(CallSite launch, const Moment& end) {
  has_launched = true;
  const Observer* observer = context().observer;
  // A program with a `Recording` knows that it runs on the simulator.
  if (observer == nullptr || !observer->outlives_program()) return;
  the<Timed>() = {launch, end, {}};
  for (const void* read : clock_reads) {
    if (read != nullptr) the<Timed>().earlier_reads.push_back(read);
  }
}

// As in entry_points.cpp, arguments and results travel as words. CMakeLists.txt reads these names.
#define WRAP(symbol, before)                                        \
  extern "C" Word __real_##symbol(Word, Word, Word, Word);          \
  extern "C" Word __wrap_##symbol(Word a, Word b, Word c, Word d) { \
    const void* caller = __builtin_return_address(0);               \
    before;                                                         \
    return __real_##symbol(a, b, c, d);                             \
  }

WRAP(fread, before_transfer(a, b* c, true, caller))
WRAP(fwrite, before_transfer(a, b* c, false, caller))
WRAP(read, before_transfer(b, c, true, caller))
WRAP(write, before_transfer(b, c, false, caller))
WRAP(pread, before_transfer(b, c, true, caller))
WRAP(pwrite, before_transfer(b, c, false, caller))
WRAP(_ZNSi4readEPcl, before_transfer(b, c, true, caller))     // std::istream::read
WRAP(_ZNSo5writeEPKcl, before_transfer(b, c, false, caller))  // std::ostream::write
WRAP(clock, before_clock(caller))
WRAP(clock_gettime, before_clock(caller))
WRAP(gettimeofday, before_clock(caller))
WRAP(_ZNSt6chrono3_V212steady_clock3nowEv, before_clock(caller))
WRAP(_ZNSt6chrono3_V212system_clock3nowEv, before_clock(caller))

}  // namespace sim::runtime
