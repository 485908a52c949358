#pragma once

#include <vector>

#include "harness/inputs.hpp"
#include "harness/step.hpp"
#include "problems/stages/job.cuh"
#include "problems/stages/system.hpp"

/// A triangular solve, whose stages each need the ones before (chapter 06).
namespace stages {

constexpr harness::StepMaker<SolveJob> step{"stages/main.cu.in"};

/// Systems of each size, and under `--sweep` of the further sizes too.
harness::Inputs inputs(const std::vector<harness::Size>& sizes,
                       const std::vector<harness::Size>& sweep = {});

/// The system on the device. Its answer is CSV with the header `row,x`.
std::unique_ptr<harness::Workload> make(System system);

/// Reads the triangle once.
void limit(const SolveJob& job);

}  // namespace stages
