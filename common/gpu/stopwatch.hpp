#pragma once

#include <functional>
#include <vector>

namespace gpu {

/// How long a call takes.
struct Time {
  double seconds = 0;  ///< The median.
  double spread = 0;   ///< Half the distance between the quartiles, as a share of the median.
  int calls = 0;
};

/// Timing stops at whichever comes first.
struct Repeats {
  int calls = 15;
  double seconds = 0.15;
};

/// The seconds that the device spends on `call`, by CUDA events, starting with a cold L2 cache.
double time_on_device(const std::function<void()>& call);

/// The seconds that the host spends on `call`.
double time_on_host(const std::function<void()>& call);

/// Times `call` by `clock`, at least once. `reset` runs before each call, off the clock.
Time time_calls(const std::function<void()>& reset, const std::function<void()>& call,
                Repeats repeats = {}, decltype(&time_on_device) clock = time_on_device);

/// The median and the spread of one or more timings.
Time summarise(std::vector<double> seconds);

}  // namespace gpu
