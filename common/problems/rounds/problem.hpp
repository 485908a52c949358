#pragma once

#include <cstdint>
#include <vector>

#include "harness/inputs.hpp"
#include "harness/step.hpp"
#include "problems/rounds/job.cuh"

/// Trip counts that nobody knows before the launch (chapters 05 and 08).
namespace rounds {

constexpr harness::StepMaker<RoundsJob> step{"rounds/main.cu.in"};

/// States with trip counts like 3-and-100, and like 40-120. The size counts candidates.
harness::Inputs inputs(harness::Size size);

struct Outcome {
  std::vector<unsigned> ends;
  std::int64_t evaluations = 0;
};

Outcome reference(const std::vector<unsigned>& starts, TripCounts trip_count);

std::unique_ptr<harness::Workload> make(int count, TripCounts trip_count, std::uint32_t seed);

/// Evaluates so many candidates, equally many in each thread.
void limit(std::int64_t evaluations, unsigned* sink);

}  // namespace rounds
