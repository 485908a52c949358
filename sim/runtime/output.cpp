#include "sim/runtime/output.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <deque>
#include <string>

#include "sim/explain/source.hpp"
#include "sim/runtime/context.hpp"
#include "sim/runtime/findings.hpp"

namespace sim::runtime {
namespace {

struct Printed {
  std::string text;
  Moment end;
  CallSite launch;
  SourceLine source;
};

struct Held {
  std::deque<Printed> launches;
  std::uint64_t bytes = 0;
};

void print(const Printed& printed) {
  std::fwrite(printed.text.data(), 1, printed.text.size(), stdout);
  the<Held>().bytes -= printed.text.size();
}

}  // namespace

void hold_output(const LaunchReport& launch, const Moment& end, CallSite site) {
  if (launch.lost_prints > 0) {
    report({.kind = HazardKind::lost_output,
            .source = launch.print_source,
            .message = fmt::format("{} calls of printf found no room in the buffer of {} bytes, so "
                                   "their lines are lost.",
                                   launch.lost_prints, context().limits.printf_bytes),
            .advice = "Print from fewer threads, or raise cudaLimitPrintfFifoSize with "
                      "cudaDeviceSetLimit before the first launch.",
            .related = {{site.line(), "launched here"}}});
  }
  if (launch.output.empty()) return;
  // A GPU also empties its buffer when a launch starts, of whatever has ended by then.
  if (the<Held>().bytes > context().limits.printf_bytes / 2) flush_all_output();
  the<Held>().launches.push_back({launch.output, end, site, launch.print_source});
  the<Held>().bytes += launch.output.size();
}

void flush_output() {
  std::erase_if(the<Held>().launches, [](const Printed& printed) {
    if (!context().timeline.host().includes(printed.end)) return false;
    print(printed);
    return true;
  });
}

void flush_all_output() {
  for (const Printed& printed : the<Held>().launches) print(printed);
  the<Held>().launches.clear();
}

void report_lost_output() {
  if (the<Held>().launches.empty()) return;
  const Printed& last = the<Held>().launches.back();
  report(
      {.kind = HazardKind::lost_output,
       .source = last.launch.line(),
       .other = last.source,
       .message = fmt::format("The program ends without waiting for this kernel, so a card shows "
                              "nothing of what it prints, such as \"{}\".",
                              clip(last.text.substr(0, last.text.find('\n')), 40)),
       .advice = "Call cudaDeviceSynchronize() before the end.",
       .other_role = "it prints here"});
  the<Held>() = {};
}

}  // namespace sim::runtime
