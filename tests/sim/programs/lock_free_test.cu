// Right code that looks like a race. These tests pass on a GPU, and on the simulator with no hazard.

#include <thrust/execution_policy.h>
#include <thrust/unique.h>

#include <algorithm>
#include <cuda/atomic>

#include "sim/arrays.hpp"

namespace lock_free {

using Atomic = cuda::atomic_ref<int, cuda::thread_scope_device>;
constexpr auto relaxed = cuda::memory_order_relaxed;

__device__ int thread_index() { return static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x); }

__global__ void last_one_sums(int* out) {
  const int threads = static_cast<int>(gridDim.x * blockDim.x);
  out[2 + thread_index()] = 1;
  __threadfence();
  if (atomicAdd(&out[1], 1) != threads - 1) return;
  __threadfence();
  for (int i = 0; i < threads; ++i) out[0] += out[2 + i];
  out[1] = 0;
}

TEST_CASE("the last to draw a ticket sums up, and resets the counter") {
  for (const int threads : {1, 2, 64}) CHECK(result_of(last_one_sums, 4, threads, 300)[0] == 4 * threads);
}

__global__ void next_level(int* levels, int level) {
  if (Atomic(levels[thread_index()]).load(relaxed) != level) return;
  for (int edge = 1; edge < 6; ++edge) {
    const Atomic neighbour(levels[(thread_index() * 3 + edge) % 256]);
    if (neighbour.load(relaxed) == 0) neighbour.store(level + 1, relaxed);
  }
}

TEST_CASE("a breadth-first search marks its vertices with atomic stores") {
  const gpu::Buffer levels(tabulate(256, [](int vertex) { return vertex == 0 ? 1 : 0; }));
  for (int level = 1; level < 8; ++level) next_level<<<4, 64>>>(levels.data(), level);
  CHECK(std::ranges::count(levels.to_host(), 0) == 0);
}

__device__ int find_root(int* parents, int node) {
  for (int parent = 0; (parent = Atomic(parents[node]).load(relaxed)) != node; node = parent) {
    const int grandparent = Atomic(parents[parent]).load(relaxed);
    if (grandparent != parent) Atomic(parents[node]).store(grandparent, relaxed);
  }
  return node;
}

__global__ void unite_neighbours(int* parents) {
  for (int a = thread_index(), b = a + 1;;) {
    a = find_root(parents, a);
    b = find_root(parents, b);
    if (a == b || atomicCAS(&parents[max(a, b)], max(a, b), min(a, b)) == max(a, b)) return;
  }
}

TEST_CASE("union-find splits paths as it goes") {
  const gpu::Buffer parents(counting(257));
  unite_neighbours<<<4, 64>>>(parents.data());
  const std::vector<int> found = parents.to_host();
  for (int node = 1; node < 257; ++node) CHECK(found[node] < node);
}

TEST_CASE("Thrust selects in place") {
  const gpu::Buffer values(tabulate(20'000, [](int i) { return i / 2; }));
  CHECK(thrust::unique(thrust::device, values.data(), values.data() + 20'000) == values.data() + 10'000);
}

}  // namespace lock_free
