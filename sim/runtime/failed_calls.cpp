#include "sim/runtime/failed_calls.hpp"

#include <fmt/format.h>

#include <map>
#include <thread>
#include <utility>

#include "sim/runtime/context.hpp"
#include "sim/runtime/findings.hpp"

namespace sim::runtime {
namespace {

struct FailedCall {
  Hazard hazard;
  bool is_fetched = false;
};

using Held = std::map<std::thread::id, FailedCall>;

void settle(FailedCall call, bool goes_on) {
  if (!call.is_fetched || !goes_on) return report(call.hazard);
  call.hazard.advice += " The program fetched the error, and went on.";
  report(call.hazard, Level::note);
}

void settle_this_threads() {
  if (auto held = the<Held>().extract(std::this_thread::get_id())) settle(held.mapped(), true);
}

}  // namespace

cudaError_t& last_error() {
  thread_local cudaError_t error = cudaSuccess;
  return error;
}

void call_failed(const std::string& call, const Failure& failure) {
  settle_this_threads();
  Hazard hazard = {
      .kind = HazardKind::failed_call,
      .source = call_site().line(),
      .message = fmt::format("{} fails with {}.", call, cudaGetErrorName(failure.error)),
      .advice = failure.cause.empty()
                    ? fmt::format("CUDA's words for that: {}.", cudaGetErrorString(failure.error))
                    : failure.cause,
      .related = failure.related};
  // Programs find out how much memory there is by asking for too much.
  if (failure.error == cudaErrorMemoryAllocation) return report(hazard, Level::note);
  the<Held>()[std::this_thread::get_id()] = {std::move(hazard)};
}

void error_is_fetched() {
  const auto held = the<Held>().find(std::this_thread::get_id());
  if (held == the<Held>().end()) return;
  // CUB and Thrust clear the last error whoever caused it, and the program never hears of it.
  const CallSite fetch = call_site();
  held->second.is_fetched |=
      fetch.is_own() || fetch.line().line == 0 || fetch.line() == held->second.hazard.source;
}

void program_goes_on() {
  const auto held = the<Held>().find(std::this_thread::get_id());
  if (held != the<Held>().end() && held->second.is_fetched) settle_this_threads();
}

void settle_failed_calls(bool goes_on) {
  for (const auto& [thread, call] : std::exchange(the<Held>(), {})) settle(call, goes_on);
}

}  // namespace sim::runtime
