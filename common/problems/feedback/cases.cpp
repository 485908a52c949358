#include <fmt/format.h>

#include "harness/options.hpp"
#include "problems/feedback/problem.hpp"
#include "problems/float_code.hpp"
#include "problems/random.hpp"

namespace feedback {
namespace {

constexpr int full_count = 1 << 21;

harness::Cases edges() {
  return harness::edges_of_sizes({0, 1, 33, 257}, [](int count, std::uint32_t seed) {
    std::vector<float> values = problems::Random(seed).values(count);
    if (count > 3) values.insert(values.end(), {value_that_ties(), INFINITY, -0.0F});
    return make(values);
  });
}

}  // namespace

harness::Inputs inputs(harness::Size size) {
  const auto cases = [=](const harness::Options& options) {
    if (options.asks_for_rows()) return harness::Cases{};
    const int count =
        choose_size(options, size, {harness::largest_size, 8.0 / repeats, 8.0 / repeats}) / repeats;
    const auto make_it = [=, seed = options.seed] {
      return make(problems::Random(seed).values(count));
    };
    // A copy checks its answer on one core, so it gets fewer values. They still fill a card.
    const harness::Recipe recipe{{size.gpu / repeats / 4, size.simulator / repeats},
                                 {{"VALUE_THAT_TIES", problems::float_code(value_that_ties())}}};
    return harness::Cases{
        {fmt::format("feedback-{}", count), make_it, static_cast<double>(count), recipe}};
  };
  return {cases, edges, full_count};
}

harness::Inputs one_value(const std::string& name, float value) {
  return {harness::only({"feedback-" + name, [=] { return make({value}); }, 1}), edges, full_count};
}

}  // namespace feedback
