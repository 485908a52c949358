// solve_lower against cuBLAS on what chapter 06 cannot ask for: odd alignments and strides, and a
// matrix on which the fast path is never taken.

#include <fmt/format.h>

#include <cmath>
#include <stdexcept>

#include "benchmarks/benchmark.hpp"
#include "benchmarks/solvers.cuh"

namespace benchmarks {
namespace {

struct Kind {
  const char* name;
  triangular::Family family;
  int padding = 0;  ///< Floats between the columns.
  int shift = 0;    ///< Floats before the matrix.
};

struct Input : Solvers {
  Input(const Kind& kind, int n)
      : Solvers(triangular::make(kind.family, n, triangular::Side::random, kind.padding),
                kind.shift) {}
};

void add_case(const Kind& kind, int n) {
  const std::string name = fmt::format("{}/{}", kind.name, n);
  const auto checked = [=](const Input& in, double seconds) {
    if (in.error() > 2 * std::sqrt(n)) throw std::runtime_error("wrong x for " + name);
    return Figures{seconds};
  };
  add_row("solve_lower/" + name, "final", [=] {
    const auto& in = input_of<Input>(name, kind, n);
    const auto call = [&](void* scratch, std::size_t& bytes) { return in.library(scratch, bytes); };
    return checked(in, median_seconds_with_scratch([&] { in.reset(); }, call));
  });
  add_row("cublas_strsv/" + name, "peer", [=] {
    const auto& in = input_of<Input>(name, kind, n);
    return checked(in, median_seconds([&] { in.reset(); }, [&] { in.cublas(); }));
  });
}

}  // namespace

void add_rows() {
  for (const int n : {1, 33, 129, 257, 777, 2003, 4095, 8191, 20'001}) {
    add_case({.name = "unaligned", .family = triangular::well_conditioned, .shift = 1}, n);
  }
  add_case({.name = "odd-stride", .family = triangular::well_conditioned, .padding = 1}, 4096);
  for (const int n : {1024, 4096, 8192}) {
    add_case({.name = "second-differences", .family = triangular::second_differences}, n);
  }
}

}  // namespace benchmarks
