#include <fmt/format.h>

#include <cmath>

#include "harness/options.hpp"
#include "problems/rounds/problem.hpp"

namespace rounds {
namespace {

constexpr int full_size = 1 << 27;

/// About how many starts it takes to evaluate so many candidates.
int starts_for(std::int64_t evaluations, TripCounts trip_count) {
  const double usual = (trip_count.low + trip_count.high) / 2.0;
  const double mean = trip_count.rare < 0 ? usual : (31 * usual + trip_count.rare) / 32;
  return static_cast<int>(std::ceil(static_cast<double>(evaluations) / (mean * round_count)));
}

harness::Case case_of(const harness::Options& options, harness::Size size, const char* name,
                      TripCounts trips) {
  const int scores = choose_size(options, size, {harness::largest_size, 1, 1});
  const auto make_it = [=, seed = options.seed] {
    return make(starts_for(scores, trips), trips, seed);
  };
  // A copy checks its answer on one core, so on a GPU it gets fewer scores.
  const harness::Recipe recipe{
      {size.gpu / 8, size.simulator},
      {{"TRIP_COUNTS", fmt::format("{{{}, {}, {}}}", trips.low, trips.high, trips.rare)},
       {"SCORES_PER_STATE", std::to_string(full_size / starts_for(full_size, trips))}}};
  return {fmt::format("rounds-{}/costly/{}", name, scores), make_it, static_cast<double>(scores),
          recipe};
}

harness::Cases edges() {
  harness::Cases cases = harness::edges_of_sizes(
      {0, 1, 33, 255, 257}, [](int count, std::uint32_t) { return make(count, {0, 3, 40}, 1); });
  cases.push_back({"no candidates", [] { return make(70, {0, 0, -1}, 2); }});
  cases.push_back({"more than a sort key holds", [] { return make(3, {250, 300, -1}, 3); }});
  return cases;
}

}  // namespace

harness::Inputs inputs(harness::Size size) {
  const auto cases = [=](const harness::Options& options) {
    if (options.asks_for_rows()) return harness::Cases{};
    return harness::Cases{case_of(options, size, "3-and-100", {3, 3, 100}),
                          case_of(options, size, "40-120", {40, 120, -1})};
  };
  return {cases, edges, full_size};
}

}  // namespace rounds
