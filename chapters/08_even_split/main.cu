#include "01_thread_per_row/thread_per_row.cuh"
#include "02_2d_grid/grid_two_kernels.cuh"
#include "04_warp_shuffle/lanes_per_row.cuh"
#include "04_warp_shuffle/warp_shuffle.cuh"
#include "05_sort_by_trip_count/sort_each_round.cuh"
#include "05_sort_by_trip_count/sort_on_device.cuh"
#include "05_sort_by_trip_count/thread_per_state.cuh"
#include "08_even_split/arg_max_rows.cuh"
#include "08_even_split/cub_peers.cuh"
#include "08_even_split/even_atomics.cuh"
#include "08_even_split/even_carries.cuh"
#include "08_even_split/split_atomics.cuh"
#include "08_even_split/split_segmented.cuh"
#include "harness/chapter.hpp"
#include "problems/ragged/problem.hpp"
#include "problems/rounds/problem.hpp"

harness::Chapter harness::chapter() {
  using namespace ragged;
  const std::vector<std::string>& shapes = standard_shapes();

  return {"08. Can I spread all iterations evenly, whoever they belong to?",
          {{"Load balancing inside a block, with counts that the kernel works out: sort, or split?",
            rounds::inputs({1 << 27, 1 << 20}),
            {rounds::STEP("thread_per_state", thread_per_state::launch),
             rounds::STEP("sort_each_round", sort_each_round::launch),
             rounds::STEP("split_atomics", split_atomics::launch),
             rounds::STEP("split_segmented", split_segmented::launch)},
            winners},

           {"Load balancing over the whole input: every strategy on every shape.",
            inputs(
                {shapes, {Score::cheap}, {1 << 26, 1 << 18}},
                {{shapes, {Score::cheap}, {1 << 20, 1 << 14}},
                 {shapes, {Score::cheap}, {1 << 28, 1 << 20}},
                 {shapes, {Score::costly}, {1 << 26, 1 << 17}}}),
            {STEP("thread_per_row", thread_per_row::launch).slow_when(longest_row_has<1>),
             STEP("sort_on_device", sort_on_device::launch).slow_when(longest_row_has<1>),
             STEP("8_lanes_per_row", lanes_per_row::launch<8>).slow_when(longest_row_has<8>),
             STEP("warp_shuffle", warp_shuffle::launch).slow_when(longest_row_has<32>),
             STEP("grid_two_kernels", grid_two_kernels::launch).slow_when(block_per_row),
             STEP("even_atomics", even_atomics::launch).tried_on("power-law"),
             STEP("even_carries", even_carries::launch).tried_on("power-law"),
             STEP("arg_max_rows", arg_max_rows::launch).library(),
             STEP("cub_segmented", cub_peers::segmented).peer(),
             STEP("cub_by_key", cub_peers::by_key).peer()},
            final_standing}}};
}
