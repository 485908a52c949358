#pragma once

namespace sim::runtime {

/// Sees to it that a crash or Ctrl-C is explained. The process still ends as it would have.
void handle_signals();

/// Takes faults back from any handler that the program has installed since. It still gets those
/// that are not the guard's.
void handle_faults();

/// While a launch is running, Ctrl-C only sets this, so that the launch can say where it is.
void defer_interrupts(bool defers);
bool was_interrupted();
[[noreturn]] void die_of_interrupt();

}  // namespace sim::runtime
