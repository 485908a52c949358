#pragma once

#include <vector>

#include "harness/inputs.hpp"
#include "harness/step.hpp"
#include "problems/triangle/job.cuh"

/// A triangle of cells, each of which needs the one above it (chapter 07).
namespace triangle {

constexpr harness::StepMaker<TriangleJob> step{"triangle/main.cu.in"};

/// The size counts columns.
harness::Inputs inputs(harness::Size size);

std::vector<float> reference(std::vector<float> top);

/// Updates as many cells, with nothing to wait for.
void limit(const TriangleJob& job);

}  // namespace triangle
