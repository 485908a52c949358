#include "04_warp_shuffle/barrier_by_parity.cuh"
#include "04_warp_shuffle/block_tree.cuh"
#include "04_warp_shuffle/by_shuffle.cuh"
#include "04_warp_shuffle/hardware_reduce.cuh"
#include "04_warp_shuffle/lane_as_mask.cuh"
#include "04_warp_shuffle/lanes_per_row.cuh"
#include "04_warp_shuffle/no_barrier.cuh"
#include "04_warp_shuffle/syncwarp_for_block.cuh"
#include "04_warp_shuffle/through_shared.cuh"
#include "04_warp_shuffle/warp_shuffle.cuh"
#include "04_warp_shuffle/warp_tree.cuh"
#include "gpu/card.hpp"
#include "harness/chapter.hpp"
#include "problems/neighbour/problem.hpp"
#include "problems/ragged/problem.hpp"

static std::string too_old_to_reduce() {
  const int version = gpu::attributes_of(hardware_reduce::hardware_reduce_kernel<Plain>).ptxVersion;
  return version < 80 ? "needs a card, and a build, for sm_80 or later" : "";
}

harness::Chapter harness::chapter() {
  using namespace ragged;
  const Step tree = STEP("block_tree", block_tree::launch);

  return {"04. How do threads combine a maximum, or read their neighbour's?",
          {{"How should the threads of a row combine their winners?",
            inputs({{"40-120", "1k-8k"}}),
            {tree, STEP("warp_tree", warp_tree::launch), STEP("warp_shuffle", warp_shuffle::launch),
             STEP("hardware_reduce", hardware_reduce::launch).unless(too_old_to_reduce),
             STEP("8_lanes_per_row", lanes_per_row::launch<8>)},
            winners},

           {"Is __syncwarp enough for a tree as wide as a block?",
            inputs({{"40-120"}, {Score::cheap}, {1 << 22, 1 << 16}}),
            {STEP("syncwarp_for_block", syncwarp_for_block::launch).caught_by_simulator(), tree},
            flaws_found},

           {"How does a thread read its neighbour's result after a ragged loop?",
            neighbour::inputs({{"40-120"}}),
            {neighbour::STEP("no_barrier", no_barrier::launch).caught_by_simulator(),
             neighbour::STEP("barrier_by_parity", barrier_by_parity::launch).only_on_simulator(),
             neighbour::STEP("lane_as_mask", lane_as_mask::launch).only_on_simulator(),
             neighbour::STEP("through_shared", through_shared::launch),
             neighbour::STEP("by_shuffle", by_shuffle::launch)},
            flaws_found}}};
}
