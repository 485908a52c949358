#pragma once

#include "gpu/scratch.cuh"
#include "problems/stages/job.cuh"

// The same launches, recorded in a CUDA graph instead of run. The device can then go from one to
// the next without the host. The recording is inside the time: this is what one solve costs.
namespace graph_made_each_call {

constexpr int block_size = 256;

// Stage k. `rest` starts as b, and loses each finished x in turn. Every row works out x[k] for
// itself, so nobody waits for anybody within a stage.
__global__ void graph_made_each_call_kernel(
    const float* lower, int n, int k, float* rest, float* x) {
  const int row = k + blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= n) return;

  const float* column = lower + size_t(k) * n;
  const float solved = rest[k] / column[k];
  if (row == k) {
    x[k] = solved;
  } else {
    rest[row] = fmaf(-column[row], solved, rest[row]);
  }
}

void launch(const SolveJob& job) {
  float* rest = scratch<float>(job.n);
  cudaStream_t stream = cudaStreamPerThread;  // The default stream cannot be recorded.
  CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  CUDA_CHECK(cudaMemcpyAsync(rest, job.b, job.n * sizeof(float), cudaMemcpyDeviceToDevice, stream));
  for (int k = 0; k < job.n; ++k) {
    const int blocks = blocks_for(job.n - k, block_size);
    graph_made_each_call_kernel<<<blocks, block_size, 0, stream>>>(
        job.lower, job.n, k, rest, job.x);
  }
  cudaGraph_t recording = nullptr;
  CUDA_CHECK(cudaStreamEndCapture(stream, &recording));

  cudaGraphExec_t graph = nullptr;
  CUDA_CHECK(cudaGraphInstantiate(&graph, recording));
  CUDA_CHECK(cudaGraphDestroy(recording));
  CUDA_CHECK(cudaGraphLaunch(graph, nullptr));
  CUDA_CHECK(cudaGraphExecDestroy(graph));
}

}  // namespace graph_made_each_call
