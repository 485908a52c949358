#include "problems/ragged/forecasts.hpp"

#include <algorithm>
#include <cstdint>

#include "problems/ragged/job.cuh"
#include "problems/ragged/score.hpp"

namespace ragged {
namespace {

using harness::Forecast;
using harness::repeating;

RaggedJob rows_of(const harness::Workload& input) { return harness::job_of<RaggedJob>(input); }

bool is_costly(const harness::Workload& input) {
  return dynamic_cast<const Scored&>(input).score == Score::costly;
}

/// A lone thread waits for each load, and for each of the costly score's dependent instructions.
Forecast walking(int values, double seconds_per_load, const harness::Workload& input) {
  const double arithmetic = is_costly(input) ? 300e-9 : 0;
  return repeating(values, seconds_per_load + arithmetic, "values for one thread");
}

}  // namespace

Forecast one_core_does_all(const harness::Workload& input) {
  const double seconds_each = is_costly(input) ? 150e-9 : 5e-9;
  return repeating(rows_of(input).value_count, seconds_each, "values for one core");
}

Forecast one_thread_does_all(const harness::Workload& input) {
  return walking(rows_of(input).value_count, 50e-9, input);
}

Forecast call_per_row(const harness::Workload& input) {
  return repeating(rows_of(input).rows, harness::launch_seconds, "calls from the host");
}

Forecast block_per_row(const harness::Workload& input) {
  return repeating(rows_of(input).rows, 10e-9, "blocks");
}

Forecast every_row_is_longest(const harness::Workload& input) {
  const RaggedJob job = rows_of(input);
  return repeating(std::int64_t{job.rows} * std::max(job.longest_row, 32), 10e-12, "threads");
}

Forecast sharing_longest_row(const harness::Workload& input, int threads) {
  return walking(rows_of(input).longest_row / threads, threads == 1 ? 50e-9 : 150e-9, input);
}

}  // namespace ragged
