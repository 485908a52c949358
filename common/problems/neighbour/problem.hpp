#pragma once

#include <vector>

#include "problems/neighbour/job.cuh"
#include "problems/ragged/problem.hpp"

/// Reading another thread's result after a ragged loop (chapter 04).
namespace neighbour {

constexpr ragged::ScoredStepMaker<NeighbourJob> step{"neighbour/main.cu.in"};

harness::Inputs inputs(const ragged::Grid& grid);

std::vector<float> reference(const std::vector<Best>& best_of_row);

}  // namespace neighbour
