#include <algorithm>
#include <chrono>
#include <cstdint>
#include <memory>

#include "gpu/buffer.hpp"
#include "gpu/card.hpp"
#include "gpu/stopwatch.hpp"

namespace gpu {
namespace {

// Reading, not writing: lines left dirty would be written back during the call that is timed.
__global__ void read_all(int4* zeros) {
  const int4 word = zeros[static_cast<std::int64_t>(blockIdx.x) * blockDim.x + threadIdx.x];
  if ((word.x | word.y | word.z | word.w) != 0) zeros->x = 0;  // Never, but it keeps the load.
}

/// Pushes everything out of L2. It also keeps the GPU busy while the host queues the timed call,
/// so the time is the device's and not that of the host's first launch.
void flush_l2() {
  constexpr int threads = 256;
  static const Buffer<int4> zeros = [] {
    const std::size_t least_bytes = std::size_t{256} << 20;
    Buffer<int4> buffer(std::max(least_bytes, 4 * l2_bytes()) / sizeof(int4));
    check(cudaMemset(buffer.data(), 0, buffer.bytes()));
    return buffer;
  }();
  read_all<<<zeros.size() / threads, threads>>>(zeros.data());
}

using Event = std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)>;

Event make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event));
  return {event, cudaEventDestroy};
}

}  // namespace

double time_on_device(const std::function<void()>& call) {
  const Event start = make_event();
  const Event stop = make_event();
  flush_l2();
  check(cudaEventRecord(start.get()));
  call();
  check(cudaEventRecord(stop.get()));
  finish();  // A launch only queues the kernel.
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start.get(), stop.get()));
  return milliseconds * 1e-3;
}

double time_on_host(const std::function<void()>& call) {
  const auto start = std::chrono::steady_clock::now();
  call();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

Time time_calls(const std::function<void()>& reset, const std::function<void()>& call,
                Repeats repeats, decltype(&time_on_device) clock) {
  std::vector<double> seconds;
  double spent = 0;
  do {
    reset();
    spent += seconds.emplace_back(clock(call));
  } while (std::ssize(seconds) < repeats.calls && spent < repeats.seconds);
  return summarise(seconds);
}

Time summarise(std::vector<double> seconds) {
  std::ranges::sort(seconds);
  const std::size_t last = seconds.size() - 1;
  const double median = (seconds[last / 2] + seconds[last - last / 2]) / 2;
  const double middle_half = seconds[last - last / 4] - seconds[last / 4];
  return {median, median > 0 ? middle_half / 2 / median : 0, static_cast<int>(seconds.size())};
}

}  // namespace gpu
