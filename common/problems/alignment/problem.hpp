#pragma once

#include <vector>

#include "harness/inputs.hpp"
#include "harness/step.hpp"
#include "problems/alignment/job.cuh"
#include "problems/alignment/reference.hpp"

/// The score of the best local alignment of two sequences (chapter 07).
namespace alignment {

/// Roughly, for telling how long the simulator will take.
constexpr double instructions_per_cell = 30;

constexpr harness::StepMaker<AlignJob> step{"alignment/main.cu.in"};

/// A GPU step that is itself checked against the CPU at smaller sizes.
using Judge = void (*)(const AlignJob&);

/// Pairs of each size, and under `--sweep` of the further sizes too.
harness::Inputs inputs(const std::vector<harness::Size>& sizes,
                       const std::vector<harness::Size>& sweep, Judge judge);

/// The pair on the device, in upper case. Its answer is the score alone. The expected score comes
/// from the CPU, or from `judge`, if there is one, where the CPU would keep everyone waiting.
std::unique_ptr<harness::Workload> make(const Pair& pair, Judge judge = nullptr);

/// Updates as many cells, with nothing to wait for.
void limit(const AlignJob& job);

/// For Step::slow_when: the anti-diagonals of square tiles are taken one after the other.
harness::Forecast sweeping_tiles(const harness::Workload& input, int tile_size);

template <int TileSize>
harness::Forecast diagonals_of(const harness::Workload& input) {
  return sweeping_tiles(input, TileSize);
}

}  // namespace alignment
