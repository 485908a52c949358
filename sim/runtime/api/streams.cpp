// Streams, and capture into graphs. Work runs as soon as it is submitted, which is one of the
// orders that streams allow. Each is told what it has waited for, and so which other orders there
// are.

#include "sim/runtime/api/streams.hpp"

#include <map>
#include <utility>

#include "sim/runtime/context.hpp"
#include "sim/runtime/entry_points.hpp"

namespace sim::runtime {
namespace {

struct Streams : Handles<cudaStream_t, Stream> {
  Stream legacy;
  std::map<std::thread::id, Stream> per_thread;
  Moment end_of_blocking;  ///< Of all streams but the non-blocking ones.
};

constexpr const char* not_in_a_capture =
    "A stream is being captured into a graph, which cannot hold this call. Move it before "
    "cudaStreamBeginCapture or after cudaStreamEndCapture.";

bool is_legacy(const Stream& stream) { return &stream == &the<Streams>().legacy; }

template <class Visit>
void for_each_capturing(Visit visit) {
  for (auto& [thread, stream] : the<Streams>().per_thread) {
    if (stream.frontier.capture) visit(stream);
  }
  for (auto& [handle, stream] : the<Streams>()) {
    if (stream->frontier.capture) visit(*stream);
  }
}

[[noreturn]] void invalidate(const Stream& stream, cudaError_t error, const char* cause) {
  stream.frontier.capture->invalidated = true;
  throw Failure{error, cause};
}

Moment end_to_wait_for(cudaStream_t handle) {
  const Stream& stream = stream_at(handle);
  if (stream.frontier.capture)
    invalidate(stream, cudaErrorStreamCaptureUnsupported, not_in_a_capture);
  return is_legacy(stream) ? the<Streams>().end_of_blocking : stream.end;
}

}  // namespace

Stream& stream_at(cudaStream_t handle) {
  if (handle == nullptr)
    handle = current_call().has_per_thread_default ? cudaStreamPerThread : cudaStreamLegacy;
  if (handle == cudaStreamLegacy) return the<Streams>().legacy;
  if (handle == cudaStreamPerThread) return the<Streams>().per_thread[std::this_thread::get_id()];
  return the<Streams>()[handle];
}

bool is_capturing(cudaStream_t stream) { return stream_at(stream).frontier.capture != nullptr; }

// The legacy default stream waits for every blocking stream, and they wait for it.
Moment next_turn(cudaStream_t handle) {
  const Stream& stream = stream_at(handle);
  Moment moment = is_legacy(stream) ? the<Streams>().end_of_blocking : stream.end;
  if (stream.flags != cudaStreamNonBlocking) moment.join(the<Streams>().legacy.end);
  moment.join(context().timeline.host());
  return moment;
}

void submit(cudaStream_t handle, Task task) {
  require_no_fault();
  Stream& stream = stream_at(handle);
  if (auto& [capture, nodes] = stream.frontier; capture) {
    require(!capture->invalidated, cudaErrorStreamCaptureInvalidated);
    nodes = {capture->graph.add(std::move(task), nodes)};
    return;
  }
  if (is_legacy(stream)) {
    for_each_capturing([](const Stream& other) {
      if (other.flags == cudaStreamNonBlocking) return;
      invalidate(other, cudaErrorStreamCaptureImplicit,
                 "The default stream would have to wait for one that is being captured. Give this "
                 "work to the captured stream.");
    });
  }
  Moment moment = next_turn(handle);
  const GuardLowered lowered;
  task.run({moment});
  if (stream.flags != cudaStreamNonBlocking) the<Streams>().end_of_blocking.join(moment);
  stream.end = std::move(moment);
}

void require_no_capture(bool in_any_mode) {
  for_each_capturing([&](const Stream& stream) {
    const Capture& capture = *stream.frontier.capture;
    const bool is_mine = capture.thread == std::this_thread::get_id();
    if (in_any_mode || capture.mode == cudaStreamCaptureModeGlobal ||
        (capture.mode == cudaStreamCaptureModeThreadLocal && is_mine)) {
      invalidate(stream, cudaErrorStreamCaptureUnsupported, not_in_a_capture);
    }
  });
}

// It may wake any thread of the host, which then knows all that it knows.
Task host_task(cudaHostFn_t function, void* argument) {
  require(function != nullptr);
  return {cudaGraphNodeTypeHost, [=](Turn turn) {
            wait_for(turn.moment);
            function(argument);
          }};
}

SIMULATED(cudaStreamCreateWithPriority)(cudaStream_t* stream, unsigned flags, int priority) {
  require_no_fault();
  checked(stream) = the<Streams>().add({flags, priority});
}

SIMULATED(cudaStreamCreateWithFlags)(cudaStream_t* stream, unsigned flags) {
  simulated_cudaStreamCreateWithPriority(stream, flags, 0);
}

SIMULATED(cudaStreamCreate)(cudaStream_t* stream) {
  simulated_cudaStreamCreateWithPriority(stream, cudaStreamDefault, 0);
}

SIMULATED(cudaStreamDestroy)(cudaStream_t stream) {
  require_no_fault();
  the<Streams>().remove(stream);
}

SIMULATED(cudaStreamGetFlags)(cudaStream_t stream, unsigned* flags) {
  checked(flags) = stream_at(stream).flags;
}

SIMULATED(cudaStreamGetPriority)(cudaStream_t stream, int* priority) {
  checked(priority) = stream_at(stream).priority;
}

SIMULATED(cudaStreamSynchronize)(cudaStream_t stream) { wait_for(end_to_wait_for(stream)); }

SIMULATED(cudaStreamQuery)(cudaStream_t stream) {
  if (!has_ended(end_to_wait_for(stream))) throw Answer{cudaErrorNotReady};
}

SIMULATED(cudaLaunchHostFunc)(cudaStream_t stream, cudaHostFn_t function, void* argument) {
  submit(stream, host_task(function, argument));
}

SIMULATED(cudaStreamAddCallback)(cudaStream_t stream, cudaStreamCallback_t callback, void* argument,
                                 unsigned /*flags*/) {
  simulated_cudaStreamSynchronize(stream);
  callback(stream, cudaSuccess, argument);
}

SIMULATED(cudaStreamBeginCapture)(cudaStream_t handle, cudaStreamCaptureMode mode) {
  Stream& stream = stream_at(handle);
  require(!is_legacy(stream), cudaErrorStreamCaptureUnsupported,
          "The default stream cannot be captured: create one.");
  require(!stream.frontier.capture, cudaErrorIllegalState);
  stream.frontier.capture = std::make_shared<Capture>(Capture{{}, &stream, mode});
}

SIMULATED(cudaStreamEndCapture)(cudaStream_t handle, cudaGraph_t* graph) {
  const Frontier last = stream_at(handle).frontier;
  Capture* capture = last.capture.get();
  require(capture != nullptr, cudaErrorIllegalState);
  require(capture->origin == &stream_at(handle), cudaErrorStreamCaptureUnmatched);
  capture->origin = nullptr;
  for_each_capturing([&](Stream& stream) {
    if (stream.frontier.capture == last.capture) stream.frontier = {};
  });
  checked(graph) = nullptr;
  require(!capture->invalidated, cudaErrorStreamCaptureInvalidated);
  require(capture->graph.in_order(last.nodes).size() == capture->graph.added.size(),
          cudaErrorStreamCaptureUnjoined,
          "A stream that joined the capture has work that this one does not wait for: record an "
          "event after it, and wait for that.");
  *graph = the<Graphs>().add(std::move(capture->graph));
}

SIMULATED(cudaStreamIsCapturing)(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  const std::shared_ptr<Capture>& capture = stream_at(stream).frontier.capture;
  checked(status) = capture ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusNone;
  if (capture && capture->invalidated) *status = cudaStreamCaptureStatusInvalidated;
}

}  // namespace sim::runtime
