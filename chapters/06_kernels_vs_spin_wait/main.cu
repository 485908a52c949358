#include "06_kernels_vs_spin_wait/blocked.cuh"
#include "06_kernels_vs_spin_wait/cublas_strsv.cuh"
#include "06_kernels_vs_spin_wait/flag_in_word.cuh"
#include "06_kernels_vs_spin_wait/graph_made_each_call.cuh"
#include "06_kernels_vs_spin_wait/graph_replayed.cuh"
#include "06_kernels_vs_spin_wait/grid_sync.cuh"
#include "06_kernels_vs_spin_wait/launch_per_stage.cuh"
#include "06_kernels_vs_spin_wait/one_block_too_many.cuh"
#include "06_kernels_vs_spin_wait/plain_spin.cuh"
#include "06_kernels_vs_spin_wait/safe_wait.cuh"
#include "06_kernels_vs_spin_wait/solve_lower.cuh"
#include "06_kernels_vs_spin_wait/volatile_spin.cuh"
#include "harness/chapter.hpp"
#include "problems/stages/problem.hpp"

harness::Chapter harness::chapter() {
  using namespace stages;
  const Inputs one_system = inputs({{1024, 384}});
  const Step launches = STEP("launch_per_stage", launch_per_stage::launch);
  const Step safe = STEP("safe_wait", safe_wait::launch);

  return {
      "06. A block needs another block's result: spin, or launch again?",
      {{"What does it cost to hold all blocks back after each stage?",
        one_system,
        {launches, STEP("graph_made_each_call", graph_made_each_call::launch),
         STEP("graph_replayed", graph_replayed::prepare), STEP("grid_sync", grid_sync::launch)},
        speed_up("grid_sync", "launch_per_stage")},

       {"Can a block just spin on a flag?",
        one_system,
        {STEP("plain_spin", plain_spin::launch).flawed(),
         STEP("volatile_spin", volatile_spin::launch).caught_by_simulator(),
         STEP("one_block_too_many", one_block_too_many::launch).flawed(), safe},
        flaws_found},

       {"How fast is it with fewer and cheaper hand-overs?",
        inputs({{1024, 384}, {8192, 768}}, {{256, 64}, {4096, 512}, {16384, 1024}, {32768, 1536}}),
        {launches, safe, STEP("blocked", blocked::launch),
         STEP("flag_in_word", flag_in_word::launch),
         STEP("solve_lower", solve_lower::launch).library(),
         STEP("cublas_strsv", cublas_strsv::prepare).peer().unless(cublas_strsv::missing)},
        final_standing}}};
}
