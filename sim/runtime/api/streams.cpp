// Streams, events, and capture into graphs. Work runs as soon as it is submitted, in that order:
// one of the orders that streams and events allow.

#include <chrono>
#include <cstdio>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "sim/runtime/context.hpp"
#include "sim/runtime/entry_points.hpp"
#include "sim/runtime/graph.hpp"

namespace sim::runtime {
namespace {

struct Stream;

/// A graph that one stream began to capture, and that others may join through events.
struct Capture {
  Graph graph;
  const Stream* origin = nullptr;
  cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  bool invalidated = false;
};

/// A place in a capture: the nodes that whatever comes next has to wait for.
struct Frontier {
  std::shared_ptr<Capture> capture;
  std::vector<cudaGraphNode_t> nodes;
};

struct Stream {
  unsigned flags = cudaStreamDefault;
  int priority = 0;
  Frontier frontier = {};
};

struct Event {
  unsigned flags = cudaEventDefault;
  std::optional<Picoseconds> time = {};
  Frontier frontier = {};
};

struct Streams : Handles<cudaStream_t, Stream> {
  Stream legacy;
  Stream per_thread;
  bool said_times_are_estimates = false;
};

using Events = Handles<cudaEvent_t, Event>;

Stream& stream_at(cudaStream_t handle) {
  if (handle == nullptr || handle == cudaStreamLegacy) return the<Streams>().legacy;
  return handle == cudaStreamPerThread ? the<Streams>().per_thread : the<Streams>()[handle];
}

template <class Visit>
void for_each_capturing(Visit visit) {
  if (the<Streams>().per_thread.frontier.capture) visit(the<Streams>().per_thread);
  for (auto& [handle, stream] : the<Streams>()) {
    if (stream->frontier.capture) visit(*stream);
  }
}

[[noreturn]] void invalidate(const Stream& stream, cudaError_t error) {
  stream.frontier.capture->invalidated = true;
  throw Failure{error};
}

}  // namespace

void submit(cudaStream_t stream, Task task) {
  require_no_fault();
  auto& [capture, nodes] = stream_at(stream).frontier;
  if (capture) {
    require(!capture->invalidated, cudaErrorStreamCaptureInvalidated);
    nodes = {capture->graph.add(std::move(task), nodes)};
    return;
  }
  if (&stream_at(stream) == &the<Streams>().legacy) {
    // The legacy stream waits for every blocking stream, and cannot wait for captured work.
    for_each_capturing([](const Stream& other) {
      if (other.flags != cudaStreamNonBlocking) invalidate(other, cudaErrorStreamCaptureImplicit);
    });
  }
  task.run(false);
}

void require_no_capture() {
  for_each_capturing([](const Stream& stream) {
    if (stream.frontier.capture->mode == cudaStreamCaptureModeRelaxed) return;
    invalidate(stream, cudaErrorStreamCaptureUnsupported);
  });
}

Task host_task(cudaHostFn_t function, void* argument) {
  require(function != nullptr);
  return {cudaGraphNodeTypeHost, [=](bool) { function(argument); }};
}

SIMULATED(cudaStreamCreateWithPriority)(cudaStream_t* stream, unsigned flags, int priority) {
  checked(stream) = the<Streams>().add({flags, priority});
}

SIMULATED(cudaStreamCreateWithFlags)(cudaStream_t* stream, unsigned flags) {
  checked(stream) = the<Streams>().add({flags});
}

SIMULATED(cudaStreamCreate)(cudaStream_t* stream) { checked(stream) = the<Streams>().add(); }

SIMULATED(cudaStreamDestroy)(cudaStream_t stream) { the<Streams>().remove(stream); }

SIMULATED(cudaStreamGetFlags)(cudaStream_t stream, unsigned* flags) {
  checked(flags) = stream_at(stream).flags;
}

SIMULATED(cudaStreamGetPriority)(cudaStream_t stream, int* priority) {
  checked(priority) = stream_at(stream).priority;
}

SIMULATED(cudaStreamSynchronize)(cudaStream_t stream) {
  if (stream_at(stream).frontier.capture)
    invalidate(stream_at(stream), cudaErrorStreamCaptureUnsupported);
  synchronize();
}

SIMULATED(cudaStreamQuery)(cudaStream_t stream) { simulated_cudaStreamSynchronize(stream); }

SIMULATED(cudaLaunchHostFunc)(cudaStream_t stream, cudaHostFn_t function, void* argument) {
  submit(stream, host_task(function, argument));
}

SIMULATED(cudaStreamAddCallback)(cudaStream_t stream, cudaStreamCallback_t callback, void* argument,
                                 unsigned /*flags*/) {
  simulated_cudaStreamSynchronize(stream);
  callback(stream, cudaSuccess, argument);
}

SIMULATED(cudaEventCreateWithFlags)(cudaEvent_t* event, unsigned flags) {
  checked(event) = the<Events>().add({flags});
}

SIMULATED(cudaEventCreate)(cudaEvent_t* event) { checked(event) = the<Events>().add(); }

SIMULATED(cudaEventDestroy)(cudaEvent_t event) { the<Events>().remove(event); }

SIMULATED(cudaEventRecord)(cudaEvent_t handle, cudaStream_t stream) {
  require_no_fault();
  Event& event = the<Events>()[handle];
  event.frontier = stream_at(stream).frontier;
  event.time = event.frontier.capture ? std::nullopt : std::optional(the<Context>().time);
  if (event.time) note({.kind = OperationKind::event});
}

SIMULATED(cudaEventSynchronize)(cudaEvent_t event) {
  require(!the<Events>()[event].frontier.capture, cudaErrorCapturedEvent);
  synchronize();
}

SIMULATED(cudaEventQuery)(cudaEvent_t event) { simulated_cudaEventSynchronize(event); }

SIMULATED(cudaEventElapsedTime)(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  const auto time_of = [](const Event& event) {
    if (!event.time || (event.flags & cudaEventDisableTiming) != 0) {
      throw Failure{cudaErrorInvalidResourceHandle};
    }
    return *event.time;
  };
  const Picoseconds elapsed = time_of(the<Events>()[end]) - time_of(the<Events>()[start]);
  checked(milliseconds) =
      static_cast<float>(std::chrono::duration<double, std::milli>(elapsed).count());
  if (!std::exchange(the<Streams>().said_times_are_estimates, true)) {
    std::fputs("warploops: times between events are the simulator's estimates.\n", stderr);
  }
}

SIMULATED(cudaStreamWaitEvent)(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  Frontier& frontier = stream_at(stream).frontier;
  const auto& [capture, nodes] = the<Events>()[event].frontier;
  if (!capture) return;
  require(capture->origin != nullptr);
  require(!frontier.capture || frontier.capture == capture, cudaErrorStreamCaptureMerge);
  frontier.capture = capture;
  frontier.nodes.insert(frontier.nodes.end(), nodes.begin(), nodes.end());
}

SIMULATED(cudaStreamBeginCapture)(cudaStream_t handle, cudaStreamCaptureMode mode) {
  Stream& stream = stream_at(handle);
  require(&stream != &the<Streams>().legacy, cudaErrorStreamCaptureUnsupported);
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
          cudaErrorStreamCaptureUnjoined);
  *graph = the<Graphs>().add(std::move(capture->graph));
}

SIMULATED(cudaStreamIsCapturing)(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  const std::shared_ptr<Capture>& capture = stream_at(stream).frontier.capture;
  checked(status) = capture ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusNone;
  if (capture && capture->invalidated) *status = cudaStreamCaptureStatusInvalidated;
}

}  // namespace sim::runtime
