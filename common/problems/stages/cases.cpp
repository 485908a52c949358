#include <fmt/format.h>

#include <stdexcept>

#include "harness/options.hpp"
#include "problems/input_files.hpp"
#include "problems/stages/problem.hpp"

namespace stages {
namespace {

constexpr int full_size = 8192;
constexpr harness::Footprint footprint{max_size, 4, 4, /*squared=*/true};

std::unique_ptr<harness::Workload> generated(int n, std::uint32_t seed) {
  return make(generate(n, seed));
}

System system_in(const std::filesystem::path& path) {
  const formats::SparseMatrix& matrix = problems::matrix_in(path);
  try {
    if (matrix.rows == matrix.columns) require_fit(matrix.rows, footprint);
    return from_matrix(matrix);
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(fmt::format("{}: {}", path.string(), error.what()));
  }
}

harness::Cases edges() {
  return harness::edges_of_sizes({0, 1, 2, 31, 32, 33, 65, 255, 256, 257, 300}, generated);
}

}  // namespace

harness::Inputs inputs(const std::vector<harness::Size>& sizes,
                       const std::vector<harness::Size>& sweep) {
  const auto cases = [=](const harness::Options& options) {
    if (options.inputs.empty()) return square_cases(options, sizes, sweep, footprint, generated);
    if (options.inputs.size() > 1) throw std::invalid_argument("this chapter takes one --input");
    const std::filesystem::path& path = options.inputs[0];
    const int n = problems::matrix_in(path).rows;
    return harness::Cases{
        {std::to_string(n), [=] { return make(system_in(path)); }, static_cast<double>(n)}};
  };
  return {cases, edges, full_size, /*gives_output=*/true};
}

}  // namespace stages
