// The floor under every time in the docs: what the stopwatch shows for a kernel that does nothing.

#include "benchmarks/benchmark.hpp"

__global__ void empty_kernel() {}

void benchmarks::add_rows() {
  add_row("empty_kernel/1", "limit",
          [] { return Figures{median_seconds([] {}, [] { empty_kernel<<<1, 1>>>(); })}; });
}
