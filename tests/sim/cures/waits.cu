// Waits that are missing: the host's, a stream's, a graph's and a thread's.

#include <cuda_pipeline.h>

#include <chrono>
#include <fstream>

#include "sim/cures/mistake.cuh"

namespace {

class Stream {
 public:
  explicit Stream(unsigned flags = cudaStreamDefault) {
    cudaStreamCreateWithFlags(&handle_, flags);
  }
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream() { cudaStreamDestroy(handle_); }
  operator cudaStream_t() const { return handle_; }

 private:
  cudaStream_t handle_ = nullptr;
};

void make_wait(cudaStream_t waiting, cudaStream_t awaited) {
  cudaEvent_t event = nullptr;
  cudaEventCreate(&event);
  cudaEventRecord(event, awaited);
  cudaStreamWaitEvent(waiting, event);
  cudaEventDestroy(event);
}

}  // namespace

__managed__ int totals[2048];

MISTAKE(managed_read_early, "missing-wait", "cudaDeviceSynchronize()") {
  add<<<1, 1>>>(totals + 1, 1, 7);  // managed_read_early
  const volatile int* seen = totals;
  const int beside = seen[0] + seen[2];  // The kernel does not touch these.
  if (cured) cudaDeviceSynchronize();
  return beside + seen[1] == 7;  // managed_read_early
}

MISTAKE(managed_saved_early, "missing-wait", "cudaDeviceSynchronize()") {
  add<<<8, 256>>>(totals, 2048, 7);
  if (cured) cudaDeviceSynchronize();
  std::ofstream file("/dev/null");
  return file.write(reinterpret_cast<char*>(totals), sizeof totals).good();  // managed_saved_early
}

MISTAKE(waited_for_other_stream, "missing-wait", "wait for its stream") {
  const Stream working;
  const Stream idle;
  add<<<1, 1, 0, working>>>(totals, 1, 7);  // waited_for_other_stream
  cudaStreamSynchronize(cured ? working : idle);
  return totals[0] == 7;  // waited_for_other_stream
}

MISTAKE(asked_but_did_not_wait, "missing-wait", "wait for its stream") {
  const Stream stream;
  add<<<1, 1, 0, stream>>>(totals, 1, 7);
  while (cudaStreamQuery(stream) == cudaErrorNotReady && cured) continue;
  return totals[0] == 7;  // asked_but_did_not_wait
}

MISTAKE(pinned_buffer_refilled, "missing-wait", "wait for its stream") {
  const Ints values(4);
  const Stream stream;
  int* staging = nullptr;
  cudaMallocHost(&staging, sizeof(int));
  for (int i = 0; i < 4; ++i) {
    *staging = i;                                                        // pinned_buffer_refilled
    cudaMemcpyAsync(values + i, staging, 4, cudaMemcpyDefault, stream);  // pinned_buffer_refilled
    if (cured) cudaStreamSynchronize(stream);
  }
  cudaFreeHost(staging);
  return values.at(1) == 1;
}

MISTAKE(two_streams_one_array, "missing-wait", "cudaStreamWaitEvent") {
  const Ints values(64);
  const Stream first;
  const Stream second;
  number<<<1, 32, 0, first>>>(values, 32);  // two_streams_one_array
  number<<<1, 32, 0, second>>>(values + 32, 32);
  if (cured) make_wait(second, first);
  add<<<1, 64, 0, second>>>(values, 64, 1);  // two_streams_one_array
  return values.at(31) == 32;
}

MISTAKE(memset_and_non_blocking_stream, "missing-wait", "non-blocking stream") {
  const Ints values(1);
  const Stream side(cudaStreamNonBlocking);
  cudaMemset(values, 0, 4);  // memset_and_non_blocking_stream
  if (cured) make_wait(side, nullptr);
  add<<<1, 1, 0, side>>>(values, 1, 1);  // memset_and_non_blocking_stream
  cudaDeviceSynchronize();
  return values.at(0) == 1;
}

MISTAKE(freed_in_other_stream, "missing-wait", "Put both in one") {
  const Stream first;
  const Stream second;
  int* scratch = nullptr;
  cudaMallocAsync(&scratch, 32, first);
  number<<<1, 8, 0, first>>>(scratch, 8);          // freed_in_other_stream
  cudaFreeAsync(scratch, cured ? first : second);  // freed_in_other_stream
  return cudaDeviceSynchronize() == cudaSuccess;
}

MISTAKE(graph_without_edge, "missing-wait", "an edge between the two") {
  const Ints values(1);
  const Stream origin;
  const Stream branch;
  cudaGraph_t graph = nullptr;
  cudaGraph_t clone = nullptr;
  cudaGraphExec_t ready = nullptr;
  cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal);
  make_wait(branch, origin);
  add<<<1, 1, 0, origin>>>(values, 1, 1);  // graph_without_edge
  if (cured) make_wait(branch, origin);
  add<<<1, 1, 0, branch>>>(values, 1, 2);  // graph_without_edge
  make_wait(origin, branch);
  cudaStreamEndCapture(origin, &graph);
  cudaGraphClone(&clone, graph);
  cudaGraphInstantiate(&ready, clone);
  for (int i = 0; i < 2; ++i) cudaGraphLaunch(ready, origin);
  return values.at(0) == 6;
}

MISTAKE(time_asked_early, "note: timing", "cudaEventSynchronize") {
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaEventRecord(start);
  add<<<1, 1>>>(nullptr, 0, 0);
  cudaEventRecord(stop);  // time_asked_early
  if (cured) cudaEventSynchronize(stop);
  float time = -1;
  cudaEventElapsedTime(&time, start, stop);  // time_asked_early
  return time > 0;
}

MISTAKE(timed_by_host_clock, "note: timing", "without waiting") {
  const auto start = std::chrono::steady_clock::now();
  add<<<1, 1>>>(nullptr, 0, 0);                              // timed_by_host_clock
  return cured || std::chrono::steady_clock::now() > start;  // timed_by_host_clock
}

// Before sm_80 the copy is an ordinary one.
#if (__CUDA_ARCH_LIST__) >= 800
__global__ void stage(int* values, bool commits_first) {
  __shared__ int tile[32];
  __pipeline_memcpy_async(&tile[threadIdx.x], &values[threadIdx.x], sizeof(int));
  if (commits_first) __pipeline_commit();
  __pipeline_wait_prior(0);  // wait_before_commit
  __pipeline_commit();
  __syncthreads();
  values[32 + threadIdx.x] = tile[31 - threadIdx.x];  // wait_before_commit
}

MISTAKE(wait_before_commit, "missing-wait", "copy, commit, wait") {
  const Ints values(64);
  number<<<1, 32>>>(values, 32);
  stage<<<1, 32>>>(values, cured);
  return values.at(32) == 31;
}
#endif
