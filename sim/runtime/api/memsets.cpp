// Memsets.

#include <cstring>
#include <vector>

#include "sim/runtime/api/rows.hpp"
#include "sim/runtime/context.hpp"
#include "sim/runtime/entry_points.hpp"
#include "sim/runtime/memory.hpp"

namespace sim::runtime {

Task fill_task(const cudaMemsetParams& fill) {
  require(fill.elementSize == 1 || fill.elementSize == 2 || fill.elementSize == 4);
  const std::size_t width = fill.width * fill.elementSize;
  if (width == 0 || fill.height == 0) return {.type = cudaGraphNodeTypeMemset};
  const Rows rows({fill.dst, fill.pitch, 0, 0}, {}, {width, fill.height, 1}, "destination",
                  "The destination is host memory. Give it the pointer that cudaMalloc set, not "
                  "that pointer's address; on the host, use memset.");
  std::vector<std::byte> pattern(fill.elementSize == 1 ? 0 : width);
  for (std::size_t at = 0; at < pattern.size(); at += fill.elementSize) {
    std::memcpy(&pattern[at], &fill.value, fill.elementSize);
  }
  Job job = {"the memset", call_site()};
  job.footprint.regions[Footprint::written] = rows.regions();
  return {cudaGraphNodeTypeMemset, [=](Turn turn) {
            for (std::size_t y = 0; y < fill.height; ++y) {
              const Address row = address_of(rows.row(y, 0));
              pattern.empty() ? device().fill(row, static_cast<std::byte>(fill.value), width)
                              : device().write(row, pattern);
            }
            record(job, {.kind = OperationKind::fill, .bytes = width * fill.height},
                   Engine::compute, turn);
          }};
}

SIMULATED(cudaMemset2DAsync)(void* to, size_t pitch, int value, size_t width, size_t height,
                             cudaStream_t stream) {
  submit(stream, fill_task({to, pitch, static_cast<unsigned>(value), 1, width, height}));
}

SIMULATED(cudaMemset2D)(void* to, size_t pitch, int value, size_t width, size_t height) {
  simulated_cudaMemset2DAsync(to, pitch, value, width, height, nullptr);
  // In spite of its name, it waits only if the host can see the memory.
  if (memory_type(to) != cudaMemoryTypeDevice) wait_for(next_turn(nullptr));
}

SIMULATED(cudaMemsetAsync)(void* to, int value, size_t bytes, cudaStream_t stream) {
  simulated_cudaMemset2DAsync(to, bytes, value, bytes, 1, stream);
}

SIMULATED(cudaMemset)(void* to, int value, size_t bytes) {
  simulated_cudaMemset2D(to, bytes, value, bytes, 1);
}

}  // namespace sim::runtime
