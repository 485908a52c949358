// Events.

#include <chrono>
#include <cstdio>
#include <optional>
#include <utility>

#include "sim/runtime/api/streams.hpp"
#include "sim/runtime/context.hpp"
#include "sim/runtime/entry_points.hpp"
#include "sim/runtime/findings.hpp"

namespace sim::runtime {
namespace {

struct Event {
  unsigned flags = cudaEventDefault;
  std::optional<Moment> moment = {};  ///< Once it is recorded, outside a capture.
  CallSite recorded = {};
  Frontier frontier = {};
};

struct Events : Handles<cudaEvent_t, Event> {
  bool said_times_are_estimates = false;
};

Moment moment_to_wait_for(cudaEvent_t handle) {
  const Event& event = the<Events>()[handle];
  require(!event.frontier.capture, cudaErrorCapturedEvent);
  return event.moment.value_or(Moment());
}

Picoseconds time_of(const Event& event) {
  require((event.flags & cudaEventDisableTiming) == 0, cudaErrorInvalidResourceHandle,
          "An event was created with cudaEventDisableTiming.");
  if (!event.moment) {
    throw Failure{cudaErrorInvalidResourceHandle, "An event has not been recorded."};
  }
  // One that lies before something that the host has waited for is over, whatever its stream.
  if (event.moment->time < context().timeline.host().time || has_ended(*event.moment)) {
    return event.moment->time;
  }
  report({.kind = HazardKind::timing,
          .source = call_site().line(),
          .other = event.recorded.line(),
          .message = "The device may not have reached the event yet, so cudaEventElapsedTime "
                     "answers cudaErrorNotReady and gives no time.",
          .advice = "Call cudaEventSynchronize on it first.",
          .other_role = "recorded here"},
         Level::note);
  throw Answer{cudaErrorNotReady};
}

}  // namespace

SIMULATED(cudaEventCreateWithFlags)(cudaEvent_t* event, unsigned flags) {
  require_no_fault();
  checked(event) = the<Events>().add({flags});
}

SIMULATED(cudaEventCreate)(cudaEvent_t* event) {
  simulated_cudaEventCreateWithFlags(event, cudaEventDefault);
}

SIMULATED(cudaEventDestroy)(cudaEvent_t event) {
  require_no_fault();
  the<Events>().remove(event);
}

SIMULATED(cudaEventRecord)(cudaEvent_t handle, cudaStream_t stream) {
  require_no_fault();
  Event& event = the<Events>()[handle];
  event = {event.flags, std::nullopt, call_site(), stream_at(stream).frontier};
  if (event.frontier.capture) return;
  submit(stream, {cudaGraphNodeTypeEventRecord, [&](Turn turn) {
                    record({}, turn);
                    event.moment = turn.moment;
                  }});
  note({.kind = OperationKind::event});
}

SIMULATED(cudaEventSynchronize)(cudaEvent_t event) { wait_for(moment_to_wait_for(event)); }

SIMULATED(cudaEventQuery)(cudaEvent_t event) {
  if (!has_ended(moment_to_wait_for(event))) throw Answer{cudaErrorNotReady};
}

SIMULATED(cudaEventElapsedTime)(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  require_no_fault();
  const Picoseconds ended = time_of(the<Events>()[end]);
  const std::chrono::duration<double, std::milli> elapsed = ended - time_of(the<Events>()[start]);
  checked(milliseconds) = static_cast<float>(elapsed.count());
  if (!std::exchange(the<Events>().said_times_are_estimates, true)) {
    std::fputs("warploops: times between events are the simulator's estimates.\n", stderr);
  }
}

SIMULATED(cudaStreamWaitEvent)(cudaStream_t stream, cudaEvent_t handle, unsigned /*flags*/) {
  Frontier& frontier = stream_at(stream).frontier;
  const Event& event = the<Events>()[handle];
  const auto& [capture, nodes] = event.frontier;
  if (capture) {
    require(capture->origin != nullptr);
    require(!frontier.capture || frontier.capture == capture, cudaErrorStreamCaptureMerge);
    frontier.capture = capture;
    frontier.nodes.insert(frontier.nodes.end(), nodes.begin(), nodes.end());
  } else if (!frontier.capture) {
    const Moment moment = moment_to_wait_for(handle);
    submit(stream, {cudaGraphNodeTypeWaitEvent, [&](Turn turn) { turn.moment.join(moment); }});
  }
}

}  // namespace sim::runtime
