#pragma once

#include <vector>

#include "harness/inputs.hpp"
#include "harness/step.hpp"
#include "problems/feedback/job.cuh"

/// A loop that is nearly all maxima, so that the way they are written shows (chapter 03).
namespace feedback {

constexpr harness::StepMaker<FeedbackJob> step{"feedback/main.cu.in"};

constexpr int repeats = 256;

/// Random values. The size counts maxima, so that it means about as much work as for ragged rows.
harness::Inputs inputs(harness::Size size);

/// One value that was chosen to expose a flaw.
harness::Inputs one_value(const std::string& name, float value);

/// A value that settles where the two straight curves cross, so that they tie for the maximum.
float value_that_ties();

std::vector<float> reference(const std::vector<float>& values);

std::unique_ptr<harness::Workload> make(const std::vector<float>& values);

/// The same loop with a sum in place of the maximum.
void limit(const FeedbackJob& job);

}  // namespace feedback
