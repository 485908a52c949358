#include "07_wavefront/align_score.cuh"
#include "07_wavefront/keep_column.cuh"
#include "07_wavefront/launch_per_diagonal.cuh"
#include "07_wavefront/pipelined_strips.cuh"
#include "07_wavefront/register_strips.cuh"
#include "07_wavefront/shift_by_launches.cuh"
#include "07_wavefront/shift_in_one_block.cuh"
#include "07_wavefront/tiles.cuh"
#include "harness/chapter.hpp"
#include "problems/alignment/problem.hpp"
#include "problems/triangle/problem.hpp"

harness::Chapter harness::chapter() {
  using namespace alignment;

  return {
      "07. Each cell needs the one before: can I reorder the work?",
      {{"Each cell needs the one above it. Should threads shift along, or keep their column?",
        triangle::inputs({8192, 512}),
        {triangle::STEP("shift_by_launches", shift_by_launches::launch),
         triangle::STEP("shift_in_one_block", shift_in_one_block::launch),
         triangle::STEP("keep_column", keep_column::launch)},
        speed_up("keep_column", "shift_in_one_block")},

       {"Each cell needs three neighbours, so no order removes the waiting. How cheap can it get?",
        inputs(
            {{4096, 512}, {32'768, 2048}}, {{16'384, 1024}, {131'072, 3072}, {524'288, 4096}},
            launch_per_diagonal::launch),
        {STEP("launch_per_diagonal", launch_per_diagonal::launch).slow_when(diagonals_of<1>),
         STEP("tiles", tiles::launch).slow_when(diagonals_of<128>),
         STEP("register_strips", register_strips::launch).slow_when(diagonals_of<128>),
         STEP("pipelined_strips", pipelined_strips::launch).slow_when(diagonals_of<128>),
         STEP("align_score", align_score::launch).library()},
        final_standing}}};
}
