#include "01_thread_per_row/thread_per_row.cuh"
#include "03_branchless_max/max_with_fmaxf.cuh"
#include "03_branchless_max/max_with_if.cuh"
#include "03_branchless_max/max_with_product.cuh"
#include "03_branchless_max/max_with_select.cuh"
#include "03_branchless_max/real_branch.cuh"
#include "03_branchless_max/start_at_lowest.cuh"
#include "03_branchless_max/start_at_zero.cuh"
#include "harness/chapter.hpp"
#include "problems/feedback/problem.hpp"
#include "problems/ragged/problem.hpp"

harness::Chapter harness::chapter() {
  using namespace feedback;
  const Inputs many_values = inputs({1 << 29, 1 << 23});
  const Step with_if = STEP("if", max_with_if::launch);
  const Step product = STEP("product", max_with_product::launch).flawed();
  const Step with_fmaxf = STEP("fmaxf", max_with_fmaxf::launch);
  const std::vector<Step> starts = {
      ragged::STEP("start_at_zero", start_at_zero::launch).flawed(),
      ragged::STEP("start_at_lowest", start_at_lowest::launch).flawed().tried_on("minus-infinity"),
      ragged::STEP("start_at_nobody", thread_per_row::launch)};

  return {
      "03. Should I replace `if` by multiplying with 0 or 1?",
      {{"Which way to write a maximum of three is fastest?",
        many_values,
        {with_if, product, STEP("select", max_with_select::launch), with_fmaxf},
        speed_up("product", "if")},

       {"Is the product right when two of the three tie?",
        one_value("tie", value_that_ties()),
        {with_if, product, with_fmaxf},
        flaws_found},

       {"Is it right on infinity?",
        one_value("infinity", INFINITY),
        {with_if, product, with_fmaxf},
        flaws_found},

       {"What does a branch cost when it really diverges?",
        many_values,
        {STEP("arms_by_lane", real_branch::launch<1>),
         STEP("arms_by_warp", real_branch::launch<32>)},
        speed_up("arms_by_warp", "arms_by_lane")},

       {"Where should a maximum start? Some short rows have only negative scores.",
        ragged::inputs({{"0-4"}, {ragged::Score::cheap}, {1 << 22, 1 << 16}}), starts, flaws_found},

       {"And if a row's best score is minus infinity?",
        ragged::rows_of_one("minus-infinity", 1, -INFINITY), starts, flaws_found}}};
}
