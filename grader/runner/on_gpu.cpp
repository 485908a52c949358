#include <algorithm>
#include <cstdio>
#include <vector>

#include "gpu/buffer.hpp"
#include "gpu/card.hpp"

#include "grader/runner/channel.hpp"
#include "grader/runner/runner.hpp"

namespace marking {
namespace {

using gpu::check;

constexpr std::size_t timed_calls = 9;
constexpr float slow_milliseconds = 50;  // One such call says enough.

/// The median time of `solve`, in nanoseconds, with none of its input in the L2 cache.
std::uint64_t time_solve(CallSolve call_solve, const Numbers& arguments) {
  const gpu::Buffer<char> cache_filler(2 * gpu::l2_bytes());
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&stop));

  call_solve(arguments.data());  // The first call also loads the kernels.
  gpu::finish();
  std::vector<float> milliseconds;
  while (milliseconds.size() < timed_calls) {
    cache_filler.poison();
    check(cudaEventRecord(start));
    call_solve(arguments.data());
    check(cudaEventRecord(stop));
    gpu::finish();
    check(cudaEventElapsedTime(&milliseconds.emplace_back(), start, stop));
    if (milliseconds.back() > slow_milliseconds) break;
  }
  check(cudaEventDestroy(start));
  check(cudaEventDestroy(stop));
  std::ranges::sort(milliseconds);
  return static_cast<std::uint64_t>(milliseconds[milliseconds.size() / 2] * 1e6);
}

Message upload(const Message& order, std::vector<gpu::Buffer<char>>& arrays) {
  const auto& array = order.bytes.empty() ? arrays.emplace_back(order.numbers[0])
                                          : arrays.emplace_back(std::span(order.bytes));
  if (order.bytes.empty()) array.poison();
  return {Subject::reply, {reinterpret_cast<std::uint64_t>(array.data())}};
}

Message download(const Message& order) {
  std::string bytes(order.numbers[1], '\0');
  const auto* array = reinterpret_cast<const void*>(order.numbers[0]);
  check(cudaMemcpy(bytes.data(), array, bytes.size(), cudaMemcpyDeviceToHost));
  return {Subject::reply, {}, bytes};
}

}  // namespace

int run_on_gpu(CallSolve call_solve) try {
  const Channel channel(channel_descriptor);
  std::vector<gpu::Buffer<char>> arrays;
  while (true) {
    const Message order = channel.receive();
    if (order.subject == Subject::upload) {
      channel.send(upload(order, arrays));
    } else if (order.subject == Subject::download) {
      channel.send(download(order));
    } else {
      channel.send({Subject::solved, {time_solve(call_solve, order.numbers)}});
    }
  }
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}

}  // namespace marking
