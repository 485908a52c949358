// What lasts as long as the process: limits, a reset and a fault. These tests pass on a GPU and on
// the simulator. The file is built for the per-thread default stream.

#include <cuda_runtime_api.h>

#include "sim/arrays.hpp"
#include "sim/runtime/session.hpp"

extern "C" cudaError_t cudaProfilerStart();
extern "C" cudaError_t cudaProfilerStop();

namespace process {

using gpu::check;

__device__ int counter = 5;
__managed__ int kept = 5;

__global__ void count() { kept = ++counter; }

__global__ void ask_heap(int* got) {
  void* memory = malloc(16 << 20);
  *got = memory == nullptr ? 0 : 1;
  free(memory);
}

std::size_t limit(cudaLimit which) {
  std::size_t value = 0;
  check(cudaDeviceGetLimit(&value, which));
  return value;
}

TEST_CASE("limits, a reset and a fault") {
  CHECK(cudaFree(nullptr) == cudaSuccess);
  CHECK(cudaProfilerStart() == cudaSuccess);
  CHECK(cudaProfilerStop() == cudaSuccess);

  INFO("stream 0 is this thread's own, and can be captured");
  cudaGraph_t graph = nullptr;
  check(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
  count<<<1, 1>>>();
  CHECK(cudaStreamEndCapture(nullptr, &graph) == cudaSuccess);

  INFO("the heap has 8 MiB until it is given more, before its first use");
  CHECK(result_of(ask_heap, 1, 1, 1)[0] == 0);
  CHECK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 << 20) == cudaErrorInvalidValue);
  CHECK(cudaGetLastError() == cudaErrorInvalidValue);
  count<<<1, 1>>>();
  check(cudaDeviceSetLimit(cudaLimitStackSize, 2001));
  CHECK(limit(cudaLimitStackSize) == 2016);

  INFO("a reset brings back limits and variables, managed ones apart");
  check(cudaDeviceReset());
  CHECK(limit(cudaLimitStackSize) == 1024);
  check(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 << 20));
  CHECK(result_of(ask_heap, 1, 1, 1)[0] == 1);
  int value = 0;
  check(cudaMemcpyFromSymbol(&value, counter, sizeof value));
  CHECK(value == 5);
  CHECK(kept == 6);

  INFO("a fault stays");
  sim::Recording recording;
  ask_heap<<<1, 1>>>(nullptr);
  cudaStream_t stream = nullptr;
  CHECK(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
  CHECK(cudaGetLastError() == cudaErrorIllegalAddress);
  CHECK(cudaStreamCreate(&stream) == cudaErrorIllegalAddress);
  CHECK(cudaGetDevice(&value) == cudaSuccess);
  CHECK(cudaDeviceReset() == cudaSuccess);
  CHECK(cudaStreamCreate(&stream) != cudaSuccess);
  CHECK(recording.take().hazards.size() == (sim::simulating() ? 1 : 0));
}

}  // namespace process
