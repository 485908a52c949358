#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "harness/options.hpp"
#include "problems/float_code.hpp"
#include "problems/input_files.hpp"
#include "problems/ragged/problem.hpp"
#include "problems/ragged/workload.hpp"

namespace ragged {
namespace {

std::unique_ptr<harness::Workload> make_workload(HostRows rows, Score score,
                                                 std::uint32_t /*seed*/) {
  return std::make_unique<Workload>(std::move(rows), score);
}

harness::Cases own_edges() { return edges(make_workload); }

HostRows rows_in(const std::filesystem::path& path) {
  const formats::SparseMatrix& matrix = problems::matrix_in(path);
  problems::require_at_most(footprint.most, matrix.values.size(), "entries", path);
  return {matrix.values, matrix.offsets};
}

std::vector<Score> scores_named(const std::vector<std::string>& names) {
  std::vector<Score> scores;
  for (const std::string& name : names) {
    scores.push_back(
        static_cast<Score>(std::ranges::find(score_names, name) - score_names.begin()));
  }
  return scores;
}

harness::Recipe recipe(harness::Size size, const std::string& shape, Score score) {
  // A copy makes its input and checks its answer on one core. This is still more than L2 holds.
  size.gpu = std::min(size.gpu, 1 << 24);
  return {size,
          {{"LENGTH", length_code(shape)},
           // Few different values, so that scores tie, and now and then a NaN.
           {"VALUE", "rand() % 999 == 0 ? NAN : (rand() % 255 - 127) / 128.0F"},
           {"SCORE", std::array{"Plain", "Cheap", "Costly"}.at(static_cast<int>(score))}}};
}

}  // namespace

HostJob from_host::job_of(const harness::Workload& input) {
  return dynamic_cast<const Workload&>(input).host_job();
}

harness::Cases cases(const harness::Options& options, const Grid& grid, const std::string& prefix,
                     MakeFromRows make) {
  harness::Cases all;
  const std::uint32_t seed = options.seed;
  for (const Score score : options.scores.empty() ? grid.scores : scores_named(options.scores)) {
    const auto add = [&](const std::string& shape, std::size_t values, const auto& rows) {
      all.push_back({fmt::format("{}{}/{}/{}", prefix, shape, name_of(score), values),
                     [=] { return make(rows(), score, seed); }, static_cast<double>(values)});
    };
    for (const std::filesystem::path& path : options.inputs) {
      add(problems::case_name(path), problems::matrix_in(path).values.size(),
          [path] { return rows_in(path); });
    }
    if (!options.inputs.empty()) continue;
    const int size = choose_size(options, grid.size, footprint);
    for (const std::string& shape : options.shapes.empty() ? grid.shapes : options.shapes) {
      add(shape, size, [=] { return generate(shape, size, seed); });
      all.back().recipe = recipe(grid.size, shape, score);
    }
  }
  return all;
}

harness::Inputs inputs(const Grid& grid, std::vector<Grid> sweep) {
  if (sweep.empty()) sweep = {{grid.shapes, grid.scores, {1 << 20, 1 << 14}}};
  const auto all_cases = [=](const harness::Options& options) {
    harness::Cases all = cases(options, grid, "", make_workload);
    if (!options.sweep) return all;
    for (const Grid& next : sweep) {
      std::ranges::move(cases(options, next, "", make_workload), std::back_inserter(all));
    }
    return all;
  };
  return {all_cases, own_edges, full_size, /*gives_output=*/true};
}

harness::Inputs rows_of_one(const std::string& name, int rows, std::optional<float> value) {
  const auto make = [=] {
    HostRows host = generate("equal-1", rows, 1);
    if (value) std::ranges::fill(host.values, *value);
    return make_workload(std::move(host), Score::plain, 0);
  };
  harness::Case input{fmt::format("{}/plain/{}", name, rows), make, static_cast<double>(rows),
                      recipe({rows, rows}, "equal-1", Score::plain)};
  if (value) input.recipe.blanks["VALUE"] = problems::float_code(*value);
  return {harness::only(input), own_edges, full_size};
}

}  // namespace ragged
