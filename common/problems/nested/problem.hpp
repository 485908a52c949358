#pragma once

#include <vector>

#include "problems/nested/job.cuh"
#include "problems/ragged/problem.hpp"

/// Two ragged loops, one inside the other (chapter 01).
namespace nested {

constexpr ragged::ScoredStepMaker<NestedJob> step{"nested/main.cu.in"};

/// The grid's rows, in groups of 0 to 8.
harness::Inputs inputs(const ragged::Grid& grid);

std::vector<float> reference(const std::vector<Best>& best_of_row,
                             const std::vector<int>& first_rows);

}  // namespace nested
