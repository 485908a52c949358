#include <cstdio>
#include <vector>

#include "gpu/buffer.hpp"
#include "gpu/stopwatch.hpp"
#include "grader/runner/channel.hpp"
#include "grader/runner/runner.hpp"

namespace marking {
namespace {

using gpu::check;

constexpr std::size_t timed_calls = 9;
constexpr double slow_seconds = 0.05;  // One such call says enough.

/// The median time of `solve`, in nanoseconds, with none of its input in the L2 cache.
std::uint64_t time_solve(CallSolve call_solve, const Numbers& arguments) {
  const auto solve = [&] { call_solve(arguments.data()); };
  solve();  // The first call also loads the kernels.
  gpu::finish();
  std::vector<double> seconds;
  do {
    seconds.push_back(gpu::time_on_device(solve));
  } while (seconds.size() < timed_calls && seconds.back() <= slow_seconds);
  return static_cast<std::uint64_t>(gpu::summarise(seconds).seconds * 1e9);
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
