#pragma once

#include <cuda_runtime_api.h>

#include <functional>
#include <memory>
#include <vector>

#include "sim/runtime/entry_points.hpp"

namespace sim::runtime {

/// A piece of work, which a stream runs at once and a graph keeps for later.
struct Task {
  cudaGraphNodeType type = cudaGraphNodeTypeEmpty;
  std::function<void(bool from_graph)> run = [](bool) {};
};

struct Node {
  Task task;
  std::vector<cudaGraphNode_t> dependencies;
};

/// Tasks, and the order that they must keep.
struct Graph {
  Handles<cudaGraphNode_t, Node> nodes;
  std::vector<cudaGraphNode_t> added;  ///< The nodes, oldest first.

  cudaGraphNode_t add(Task task, std::vector<cudaGraphNode_t> dependencies);
  /// `last` and all that they wait for, each after its dependencies. Fails on a cycle.
  std::vector<cudaGraphNode_t> in_order(const std::vector<cudaGraphNode_t>& last);
};

using Graphs = Handles<cudaGraph_t, Graph>;

/// Runs a task, or adds it to the graph that the stream is capturing.
void submit(cudaStream_t stream, Task task);

/// Fails, and invalidates the capture, if a stream is capturing: for calls that a graph cannot
/// hold.
void require_no_capture();

/// A call of a host function.
Task host_task(cudaHostFn_t function, void* argument);

/// A kernel launch. It is checked now, and its arguments are copied.
Task kernel_task(const cudaKernelNodeParams& launch, bool cooperative = false);

}  // namespace sim::runtime
