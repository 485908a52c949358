#include "problems/stages/system.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <stdexcept>

#include "problems/parallel.hpp"
#include "problems/random.hpp"

namespace stages {
namespace {

/// A system whose lower triangle is `entry(row, column)`.
template <class Entry>
System fill(int n, std::vector<float> b, Entry entry) {
  const std::size_t side = n;
  System system{n, std::make_unique_for_overwrite<float[]>(side * side), std::move(b)};
  problems::in_parallel(n, 64, [&](int begin, int end) {
    for (int column = begin; column < end; ++column) {
      float* entries = &system.entries[column * side];
      std::fill(entries, entries + column, NAN);  // A step that uses these cannot pass.
      for (int row = column; row < n; ++row) entries[row] = entry(row, column);
    }
  });
  return system;
}

void require_solvable(const System& system) {
  for (int row = 0; row < system.n; ++row) {
    if (std::abs(system.lower(row, row)) >= FLT_MIN) continue;  // Less has no safe reciprocal.
    throw std::invalid_argument(fmt::format(
        "row {} has a zero on the diagonal, or a number too small for a float", row + 1));
  }
  const std::vector<double> x = reference(system);
  const auto unfit = std::ranges::find_if(x, [](double x) { return !(std::abs(x) <= FLT_MAX); });
  if (unfit != x.end()) {
    throw std::invalid_argument(fmt::format("row {} of the solution is {:.3g}: no float holds it",
                                            unfit - x.begin() + 1, *unfit));
  }
}

}  // namespace

System generate(int n, std::uint32_t seed) {
  const problems::Random random(seed);
  const auto scale = static_cast<float>(1 / std::sqrt(n + 1.0));  // Keeps x from growing with n.
  return fill(n, random.fork(1).values(n), [=](int row, int column) {
    const float value = random.value(static_cast<std::uint32_t>(column) * n + row);
    return row == column ? value + std::copysign(1.0F, value) : value * scale;
  });
}

System from_matrix(const formats::SparseMatrix& matrix) {
  const int n = matrix.rows;
  if (n != matrix.columns) {
    throw std::invalid_argument(
        fmt::format("the matrix is {} by {}, not square", n, matrix.columns));
  }
  if (n > max_size) {
    throw std::invalid_argument(
        fmt::format("the matrix has {} rows; a dense solve takes at most {}", n, max_size));
  }
  System system = fill(n, std::vector<float>(n, 1), [](int, int) { return 0.0F; });
  for (int row = 0; row < n; ++row) {
    for (int entry = matrix.offsets[row]; entry < matrix.offsets[row + 1]; ++entry) {
      const std::int64_t column = matrix.column_of[entry];
      if (column > row) continue;
      float& sum = system.entries[column * n + row];
      sum += matrix.values[entry];
      if (std::isfinite(sum)) continue;
      throw std::invalid_argument(
          fmt::format("row {}, column {} is {} as a float", row + 1, column + 1, sum));
    }
  }
  require_solvable(system);
  return system;
}

std::vector<double> reference(const System& system) {
  std::vector<double> x(system.b.begin(), system.b.end());
  for (int k = 0; k < system.n; ++k) {
    const double solved = x[k] /= system.lower(k, k);
    for (int row = k + 1; row < system.n; ++row) x[row] -= system.lower(row, k) * solved;
  }
  return x;
}

harness::Mistake check_residual(const System& system, const std::vector<float>& x) {
  std::vector<double> residual(system.b.begin(), system.b.end());
  std::vector<double> magnitude(system.n);
  problems::in_parallel(system.n, 512, [&](int begin, int end) {
    for (int k = 0; k < end; ++k) {
      const double solved = x[k];
      const double size = std::max<double>(std::abs(solved), FLT_MIN);  // Tiny floats lose digits.
      for (int row = std::max(k, begin); row < end; ++row) {
        residual[row] -= system.lower(row, k) * solved;
        magnitude[row] += std::abs(system.lower(row, k)) * size;
      }
    }
  });

  const double relative = tolerance * std::sqrt(system.n) * FLT_EPSILON;
  for (int row = 0; row < system.n; ++row) {
    const double allowed = relative * (magnitude[row] + std::abs(system.b[row]));
    if (std::isfinite(x[row]) && std::abs(residual[row]) <= allowed) continue;
    return fmt::format("row {}: x is {}, which leaves {:.3g} of b where {:.3g} is allowed", row,
                       x[row], residual[row], allowed);
  }
  return std::nullopt;
}

}  // namespace stages
