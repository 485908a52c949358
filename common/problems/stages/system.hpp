#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "formats/matrix_market.hpp"
#include "harness/workload.hpp"

namespace stages {

/// The largest n. The matrix is dense, and takes 16 GiB at this size.
constexpr int max_size = 1 << 16;

/// L and b in host memory, laid out as in SolveJob.
struct System {
  int n;
  std::unique_ptr<float[]> entries;  // A vector would clear gigabytes on one core first.
  std::vector<float> b;

  float lower(int row, int column) const { return entries[std::size_t{1} * column * n + row]; }
};

/// A well-conditioned system in which every entry matters to the answer.
System generate(int n, std::uint32_t seed);

/// The lower triangle of `matrix`, repeated entries added up, with b all ones.
/// Throws std::invalid_argument with the cause if that cannot be solved in floats.
System from_matrix(const formats::SparseMatrix& matrix);

/// Forward substitution, in double.
std::vector<double> reference(const System& system);

/// A row passes if its |b - Lx| is at most this many times sqrt(n) * epsilon * (|L||x| + |b|).
constexpr double tolerance = 2;

/// Judges x by its residual, since right answers differ with the order of the sums.
harness::Mistake check_residual(const System& system, const std::vector<float>& x);

}  // namespace stages
