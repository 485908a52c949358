#include "sim/runtime/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <string>

#include "sim/explain/profile.hpp"
#include "sim/explain/source.hpp"
#include "support/text.hpp"

namespace sim::runtime {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

constexpr const char* erase_line = "\r\x1b[K";

Clock::time_point next_message;
bool on_screen = false;

}  // namespace

void start_progress() { next_message = Clock::now() + 2s; }

void show_progress(const Progress& progress) {
  if (Clock::now() < next_message) return;
  on_screen = isatty(STDERR_FILENO) != 0;
  next_message = Clock::now() + (on_screen ? 250ms : 10s);
  fmt::print(stderr, "{}simulating {}: {} of {} blocks done, {} warp instructions{}",
             on_screen ? erase_line : "",
             clip(short_name(demangle(std::string(progress.kernel))), 24), progress.blocks_done,
             progress.blocks, support::amount(static_cast<double>(progress.warp_instructions)),
             on_screen ? "" : "\n");
}

void end_progress() {
  if (on_screen) std::fputs(erase_line, stderr);
  on_screen = false;
}

}  // namespace sim::runtime
