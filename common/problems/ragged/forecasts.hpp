#pragma once

#include "harness/step.hpp"

/// Guesses for Step::slow_when.
namespace ragged {

harness::Forecast one_core_does_all(const harness::Workload& input);
harness::Forecast one_thread_does_all(const harness::Workload& input);

/// The host launches, or copies, once per row.
harness::Forecast call_per_row(const harness::Workload& input);

/// Even the shortest row gets a block.
harness::Forecast block_per_row(const harness::Workload& input);

/// Every row gets a thread per value of the longest one.
harness::Forecast every_row_is_longest(const harness::Workload& input);

/// A row has only so many threads, however long it is.
harness::Forecast sharing_longest_row(const harness::Workload& input, int threads);

template <int Threads>
harness::Forecast longest_row_has(const harness::Workload& input) {
  return sharing_longest_row(input, Threads);
}

}  // namespace ragged
