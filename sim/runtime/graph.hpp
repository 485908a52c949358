#pragma once

#include <cuda_runtime_api.h>

#include <functional>
#include <map>
#include <vector>

#include "sim/runtime/entry_points.hpp"
#include "sim/runtime/work.hpp"

namespace sim::runtime {

/// A piece of work, which a stream runs at once and a graph keeps for later.
struct Task {
  cudaGraphNodeType type = cudaGraphNodeTypeEmpty;
  std::function<void(Turn)> run = [](Turn) {};
};

struct Node {
  Task task;
  std::vector<cudaGraphNode_t> dependencies;
};

/// Tasks, and the order that they must keep.
struct Graph {
  Handles<cudaGraphNode_t, Node> nodes;
  std::vector<cudaGraphNode_t> added;                 ///< The nodes, oldest first.
  std::map<cudaGraphNode_t, cudaGraphNode_t> clones;  ///< By their originals.

  cudaGraphNode_t add(Task task, std::vector<cudaGraphNode_t> dependencies);
  /// `last` and all that they wait for, each after its dependencies. Fails on a cycle.
  std::vector<cudaGraphNode_t> in_order(const std::vector<cudaGraphNode_t>& last);
};

using Graphs = Handles<cudaGraph_t, Graph>;

/// Runs a task, or adds it to the graph that the stream is capturing.
void submit(cudaStream_t handle, Task task);

/// What the next work in a stream will wait for.
Moment next_turn(cudaStream_t handle);

bool is_capturing(cudaStream_t stream);

/// For calls that a graph cannot hold: fails, and invalidates the capture, if a stream is capturing
/// in a mode that forbids them on this thread.
void require_no_capture(bool in_any_mode = false);

/// A call of a host function.
Task host_task(cudaHostFn_t function, void* argument);

/// A kernel launch. It is checked now, and its arguments are copied.
Task kernel_task(const cudaKernelNodeParams& launch, bool cooperative = false);

}  // namespace sim::runtime
