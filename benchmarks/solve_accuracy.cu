// The backward error of solve_lower beside that of cuBLAS, on each family of matrices that the
// tests know. The rows have no time.

#include <algorithm>
#include <cmath>

#include "benchmarks/benchmark.hpp"
#include "benchmarks/solvers.cuh"

namespace benchmarks {
namespace {

double library_error(const Solvers& solvers) {
  std::size_t bytes = 0;
  gpu::check(solvers.library(nullptr, bytes));
  const gpu::Buffer<char> scratch(bytes);
  solvers.reset();
  gpu::check(solvers.library(scratch.data(), bytes));
  return solvers.error();
}

double cublas_error(const Solvers& solvers) {
  solvers.reset();
  solvers.cublas();
  return solvers.error();
}

Figures compare_on(const triangular::Family& family) {
  Figures figures;
  const auto keep_largest = [&](const char* counter, double value) {
    figures.counters[counter] = std::max(figures.counters[counter], value);
  };
  for (const int n : {50, 129, 200, 385, 700, 1024, 1500, 2003, 3000, 4096}) {
    for (const auto side : {triangular::Side::random, triangular::Side::from_small_x}) {
      const Solvers solvers(triangular::make(family, n, side));
      const double theirs = cublas_error(solvers);
      if (std::isinf(theirs)) continue;  // This x does not fit in floats.
      const double ours = library_error(solvers);
      if (std::isinf(ours)) throw std::runtime_error("x is not finite, but cuBLAS's is");
      ++figures.counters["systems"];
      keep_largest("error", ours);
      keep_largest("cublas_error", theirs);
      keep_largest("worst_ratio", ours / theirs);
    }
  }
  return figures;
}

void add_family(const triangular::Family& family) {
  add_row(std::string("solve_lower/") + family.name, "final", [=] { return compare_on(family); });
}

}  // namespace

void add_rows() {
  add_family(triangular::well_conditioned);
  add_family(triangular::bidiagonal);
  for (const triangular::Family& family : triangular::ill_conditioned) add_family(family);
}

}  // namespace benchmarks
