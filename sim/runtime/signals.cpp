#include "sim/runtime/signals.hpp"

#include <ucontext.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <utility>

#include "sim/runtime/findings.hpp"
#include "sim/runtime/host_access.hpp"

namespace sim::runtime {
namespace {

using Action = struct sigaction;

std::array<Action, NSIG> previous;
volatile std::sig_atomic_t is_deferring = 0;
volatile std::sig_atomic_t is_interrupted = 0;

/// Where the instruction that this thread is stepping over has faulted. It can span pages.
thread_local std::array<Address, 4> stepped_over;
thread_local std::size_t faults_in_step = 0;

/// What a handler needs to know of the thread that it interrupted.
struct Registers {
  mcontext_t& saved;
#ifdef __x86_64__
  static constexpr greg_t trap_flag = 0x100;
  static constexpr bool can_step = true;
  Address instruction() const { return saved.gregs[REG_RIP]; }
  Address stack() const { return saved.gregs[REG_RSP]; }
  bool was_writing() const { return (saved.gregs[REG_ERR] & 2) != 0; }
  void step(bool on) {
    saved.gregs[REG_EFL] = (saved.gregs[REG_EFL] & ~trap_flag) | (on ? trap_flag : 0);
  }
#else
  static constexpr bool can_step = false;
  Address instruction() const { return saved.pc; }
  Address stack() const { return saved.sp; }
  bool was_writing() const { return false; }
  void step(bool /*on*/) {}
#endif
};

void install(int signal, void (*handler)(int, siginfo_t*, void*)) {
  Action action{};
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
  Action old{};
  sigaction(signal, &action, &old);
  if (old.sa_sigaction != handler) previous[signal] = old;
}

/// The signal comes again once the handler has returned, for whoever had it before.
void pass_on(int signal) {
  sigaction(signal, &previous[signal], nullptr);
  std::raise(signal);
}

/// Reporting allocates memory, and could wait for ever for a lock that the crash left held.
template <class Report>
void report_last_words(Report report) {
  const unsigned programs_alarm = alarm(20);
  const std::scoped_lock lock(context().mutex);
  prepare_to_die();
  report();
  alarm(programs_alarm);
}

void on_step(int signal, siginfo_t* /*cause*/, void* thread) {
  if (faults_in_step == 0) return pass_on(signal);
  Registers{static_cast<ucontext_t*>(thread)->uc_mcontext}.step(false);
  const std::scoped_lock lock(context().mutex);
  while (faults_in_step > 0) context().guard.close(stepped_over[--faults_in_step]);
}

/// Returns whether the fault was the guard's.
bool check_guarded(HostAccess access, Registers registers) {
  // Each takes two signals, and a loop over a large array could make millions.
  static int steps_left = 100'000;
  const std::scoped_lock lock(context().mutex);
  const PageGuard::Watch* watch = context().guard.at(access.bytes.address);
  if (watch == nullptr) return false;
  const auto stops_reads = [&](Region bytes) {
    return pages_of(bytes).holds(access.bytes.address);
  };
  access.writes |= !stops_reads(watch->being_written) && !stops_reads(watch->unwritten);
  if (check_host_access(access) && Registers::can_step && steps_left > 0 &&
      faults_in_step < stepped_over.size()) {
    --steps_left;
    stepped_over[faults_in_step++] = access.bytes.address;
    install(SIGTRAP, on_step);
    registers.step(true);
  }
  return true;
}

void on_fault(int signal, siginfo_t* cause, void* thread) {
  // Another thread may have lifted the guard meanwhile, so the instruction gets a second try.
  thread_local Address tried = 0;
  const Registers registers = {static_cast<ucontext_t*>(thread)->uc_mcontext};
  const Address address = address_of(cause->si_addr);
  const HostAccess access = {
      {address, 1}, registers.was_writing(), pointer_to(registers.instruction())};
  if (cause->si_code <= 0) return pass_on(signal);  // Sent by a process.
  if (check_guarded(access, registers) || std::exchange(tried, ~address) != ~address) return;
  constexpr Address largest_frame = Address{1} << 34;
  const bool is_on_stack = address + page_bytes() - registers.stack() < largest_frame;
  report_last_words([&] { report_crash(access, is_on_stack); });
  std::fflush(stdout);
  sigaction(signal, &previous[signal], nullptr);
}

void on_abort(int signal, siginfo_t* /*cause*/, void* /*thread*/) {
  report_last_words([] {});
  pass_on(signal);
}

void on_interrupt(int signal, siginfo_t* /*cause*/, void* /*thread*/) {
  is_interrupted = 1;
  if (is_deferring == 0) pass_on(signal);
}

}  // namespace

void handle_signals() {
  // A handler cannot run on a stack that has overflowed.
  constexpr std::size_t stack_bytes = 8 << 20;
  const stack_t stack = {.ss_sp = map_pages(stack_bytes), .ss_flags = 0, .ss_size = stack_bytes};
  sigaltstack(&stack, nullptr);
  handle_faults();
  install(SIGABRT, on_abort);
  install(SIGINT, on_interrupt);
  if (previous[SIGINT].sa_handler != SIG_DFL) sigaction(SIGINT, &previous[SIGINT], nullptr);
}

void handle_faults() { install(SIGSEGV, on_fault); }

void defer_interrupts(bool defers) { is_deferring = defers ? 1 : 0; }

bool was_interrupted() { return is_interrupted != 0; }

void die_of_interrupt() {
  std::fflush(nullptr);
  pass_on(SIGINT);
  std::_Exit(128 + SIGINT);
}

}  // namespace sim::runtime
