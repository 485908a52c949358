#include "01_thread_per_row/array_of_pointers.cuh"
#include "01_thread_per_row/barrier_per_row.cuh"
#include "01_thread_per_row/count_lanes.cuh"
#include "01_thread_per_row/cpu_loop.cuh"
#include "01_thread_per_row/one_loop.cuh"
#include "01_thread_per_row/one_thread.cuh"
#include "01_thread_per_row/thread_per_row.cuh"
#include "01_thread_per_row/two_loops.cuh"
#include "01_thread_per_row/values_and_offsets.cuh"
#include "harness/chapter.hpp"
#include "problems/nested/problem.hpp"
#include "problems/ragged/problem.hpp"

harness::Chapter harness::chapter() {
  using namespace ragged;
  const std::vector<std::string> shapes = {"equal-100", "31-33", "40-120", "3-and-100"};
  const Step per_row = STEP("thread_per_row", thread_per_row::launch).slow_when(longest_row_has<1>);

  return {
      "01. Each thread loops a different number of times: is that slow?",
      {{"What does the plain loop gain from a GPU?",
        inputs({{"40-120"}, {Score::cheap}, {1 << 22, 1 << 16}}),
        {from_host::STEP("cpu_loop", cpu_loop::launch).on_host().slow_when(one_core_does_all),
         STEP("one_thread", one_thread::launch).slow_when(one_thread_does_all), per_row},
        speed_up("thread_per_row", "one_thread")},

       {"How many of a warp's 32 lanes work? Predict it: the mean length over the longest.",
        inputs({shapes, {Score::cheap}, {1 << 22, 1 << 16}}),
        {STEP("count_lanes", count_lanes::launch)
             .reporting("lanes_predicted", count_lanes::lanes_predicted)
             .reporting("lanes_measured", count_lanes::lanes_measured)
             .tried_on("40-120")},
        agreement("lanes_predicted", "lanes_measured")},

       {"What do the idle lanes cost?",
        inputs({shapes, {Score::cheap, Score::costly}}),
        {per_row},
        cost_of_shape("40-120", "equal-100")},

       {"Do nested ragged loops need a barrier?",
        nested::inputs({{"40-120"}, {Score::costly}}),
        {nested::STEP("barrier_per_row", barrier_per_row::launch),
         nested::STEP("two_loops", two_loops::launch), nested::STEP("one_loop", one_loop::launch)},
        speed_up("two_loops", "barrier_per_row")},

       {"How should ragged rows get to the GPU? Here the copies are inside the time.",
        inputs({{"40-120"}, {Score::cheap}, {1 << 18, 1 << 16}}),
        {from_host::STEP("array_of_pointers", array_of_pointers::launch).slow_when(call_per_row),
         from_host::STEP("values_and_offsets", values_and_offsets::launch)},
        speed_up("values_and_offsets", "array_of_pointers")}}};
}
