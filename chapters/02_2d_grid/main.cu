#include "01_thread_per_row/thread_per_row.cuh"
#include "02_2d_grid/full_grid.cuh"
#include "02_2d_grid/grid_atomic.cuh"
#include "02_2d_grid/grid_stride.cuh"
#include "02_2d_grid/grid_two_kernels.cuh"
#include "02_2d_grid/in_pieces.cuh"
#include "02_2d_grid/inner_only.cuh"
#include "02_2d_grid/row_batches.cuh"
#include "02_2d_grid/threads_per_row.cuh"
#include "02_2d_grid/unrolled.cuh"
#include "harness/chapter.hpp"
#include "problems/ragged/problem.hpp"

harness::Chapter harness::chapter() {
  using namespace ragged;
  const Step outer_only = STEP("outer_only", thread_per_row::launch).slow_when(longest_row_has<1>);
  const Step too_tall = STEP("full_grid", full_grid::launch)
                            .flawed()
                            .slow_when(every_row_is_longest)
                            .tried_on("65536-rows");
  const Step batches =
      STEP("row_batches", row_batches::launch).slow_when(every_row_is_longest).tried_on("square");

  return {"02. N outer by M inner iterations: which do I run in parallel?",
          {{"Which loop should run in parallel on tall, square and wide input?",
            inputs({{"equal-4", "square", "16-rows"}, {Score::cheap}, {1 << 24, 1 << 16}}),
            {outer_only,
             STEP("inner_only", inner_only::launch).slow_when(call_per_row).tried_on("16-rows"),
             STEP("8_threads_per_row", threads_per_row::launch<8>)
                 .slow_when(longest_row_has<8>)
                 .tried_on("square"),
             too_tall, batches, STEP("grid_atomic", grid_atomic::launch).tried_on("16-rows"),
             STEP("grid_two_kernels", grid_two_kernels::launch).tried_on("16-rows")},
            winners},

           {"How tall can a grid be?",
            rows_of_one("65536-rows", 65'536),
            {too_tall, batches},
            flaws_found},

           {"Should there be as many threads as cores?",
            inputs({{"equal-4"}}),
            {STEP("128_threads_per_sm", grid_stride::launch<128>),
             STEP("512_threads_per_sm", grid_stride::launch<512>),
             STEP("2048_threads_per_sm", grid_stride::launch<2048>), outer_only},
            speed_up("outer_only", "128_threads_per_sm")},

           {"Does unrolling a short inner loop help?",
            inputs({{"equal-4", "equal-16"}}),
            {STEP("not_unrolled", unrolled::launch<1>).tried_on("equal-16"),
             STEP("unrolled_4", unrolled::launch<4>).tried_on("equal-16"),
             STEP("unrolled_16", unrolled::launch<16>).tried_on("equal-16"), outer_only},
            speed_up("unrolled_4", "not_unrolled")},

           {"Which values should each of a row's threads take?",
            inputs({{"1k-8k"}}),
            {STEP("32_in_pieces", in_pieces::launch<32>),
             STEP("32_interleaved", threads_per_row::launch<32>)},
            speed_up("32_interleaved", "32_in_pieces")}}};
}
