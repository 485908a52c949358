#pragma once

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>
#include <cstddef>
#include <random>
#include <vector>

/// Lower-triangular systems for tests, from harmless to as ill-conditioned as floats allow.
namespace triangular {

/// A kind of matrix: its entry (i, j) of n x n, given a random r in [-1, 1].
struct Family {
  const char* name;
  double (*entry)(int i, int j, int n, double r);
};

inline double dense(int i, int j, int n, double r) {
  return i == j ? r + std::copysign(1, r) : r / std::sqrt(n);
}

inline constexpr Family well_conditioned = {"well-conditioned", dense};

/// Well-conditioned too, but its inverse is dense.
inline constexpr Family bidiagonal = {
    "bidiagonal", [](int i, int j, int, double) { return (i == j) - 0.75 * (i == j + 1); }};

inline constexpr Family second_differences = {
    "second differences",
    [](int i, int j, int, double) { return 1.0 * (i == j) - 2 * (i == j + 1) + (i == j + 2); }};

inline constexpr std::array<Family, 10> ill_conditioned = {{
    {"random tiles with a unit diagonal",
     [](int i, int j, int, double r) { return i == j ? 1 : r * (i / 128 == j / 128); }},
    {"-1/2 in tiles of 64",
     [](int i, int j, int, double) { return i == j ? 1 : -0.5 * (i / 64 == j / 64); }},
    {"first differences", [](int i, int j, int, double) { return 1.0 * (i == j) - (i == j + 1); }},
    second_differences,
    {"Kahan's", [](int i, int j, int n,
                   double) { return std::pow(1 - 20.0 / n, j) * (i == j ? 1 : -8.0 / n); }},
    {"all ones", [](int, int, int, double) { return 1.0; }},
    {"positive", [](int i, int j, int, double r) { return std::abs(r) + (i == j); }},
    {"heavy below the diagonal",
     [](int i, int j, int n, double r) { return i == j ? 1 : 8 * r / std::sqrt(n); }},
    {"pivots from 1 to 1/1000",
     [](int i, int j, int n, double r) { return i == j ? std::exp2(-10 * std::abs(r)) : r / n; }},
    {"rows and columns scaled by 2^-30 to 2^30",
     [](int i, int j, int n, double r) {
       return std::ldexp(dense(i, j, n, r), i * 37 % 61 + j * 23 % 61 - 60);
     }},
}};

/// L and b. Everything in `entries` that is not part of the lower triangle is NaN.
struct System {
  int n;
  std::size_t stride;
  std::vector<float> entries;  ///< Ends with the last entry of the matrix.
  std::vector<float> b;

  float& at(int i, int j) { return entries[j * stride + i]; }
  float at(int i, int j) const { return entries[j * stride + i]; }
};

/// How b is chosen. An explicit inverse is at its worst when x is small although the inverse is
/// not.
enum class Side { random, from_small_x };

inline System make(const Family& family, int n, Side side = Side::random, int padding = 0) {
  std::mt19937 bits(n);
  const auto random = [&] { return static_cast<double>(bits()) / (1U << 31) - 1; };
  const std::size_t stride = n + padding;
  System system{n, stride, std::vector<float>(n * stride - padding, NAN), {}};
  std::vector<double> b(n);
  for (int j = 0; j < n; ++j) {
    const double value = random();
    if (side == Side::random) b[j] = value;
    for (int i = j; i < n; ++i) {
      system.at(i, j) = static_cast<float>(family.entry(i, j, n, random()));
      if (side == Side::from_small_x) b[i] += system.at(i, j) * value;
    }
  }
  system.b.assign(b.begin(), b.end());
  return system;
}

/// The largest |b - Lx| / (|L||x| + |b|) of the first `rows` rows, in units of FLT_EPSILON.
/// Infinite if one of those unknowns is not finite.
inline double backward_error(const System& system, const std::vector<float>& x, int rows) {
  std::vector<double> residual(system.b.begin(), system.b.end());
  std::vector<double> scale(rows, DBL_MIN);
  double worst = 0;
  for (int j = 0; j < rows; ++j) {
    if (!std::isfinite(x[j])) return INFINITY;
    for (int i = j; i < rows; ++i) {
      const double term = static_cast<double>(system.at(i, j)) * x[j];
      residual[i] -= term;
      scale[i] += std::abs(term);
    }
    worst = std::max(worst, std::abs(residual[j]) / (scale[j] + std::abs(system.b[j])));
  }
  return worst / FLT_EPSILON;
}

}  // namespace triangular
