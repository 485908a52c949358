#pragma once

/// \file
/// What streams, events and capture share.

#include <map>
#include <memory>
#include <thread>
#include <vector>

#include "sim/runtime/graph.hpp"

namespace sim::runtime {

struct Stream;

/// A graph that one stream began to capture, and that others may join through events.
struct Capture {
  Graph graph;
  const Stream* origin = nullptr;
  cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  std::thread::id thread = std::this_thread::get_id();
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
  Moment end = {};  ///< Of its last work.
  Frontier frontier = {};
  std::map<cudaStreamAttrID, cudaStreamAttrValue> attributes = {};  ///< Only to be read back.
};

Stream& stream_at(cudaStream_t handle);

}  // namespace sim::runtime
