#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "grader/engine/mark.hpp"

namespace marking {

/// One workload on a real GPU.
struct RealTime {
  std::string workload;
  double seconds = 0;
  std::string fault;  ///< Where the answer was wrong; empty if it was right.
};

/// Times `source` on this machine's GPU, with workloads that fill one of `gpu_multiprocessors`.
/// It runs outside the sandbox, and a kernel that hangs may hang the card: pass only code that its
/// owner trusts and that `mark` found safe. Throws std::runtime_error if it does not build or run.
std::vector<RealTime> time_on_gpu(const Lab& lab, std::string_view source, int gpu_multiprocessors,
                                  const sandbox::Sandbox& sandbox);

}  // namespace marking
