// Which products the assembler fuses into their sums. These tests pass on a GPU and on the
// simulator.

#include <cmath>

#include "sim/arrays.hpp"

namespace fusion {

template <class T>
struct Values {
  T a, b, c, d, first, second;
};

template <class T, class Compute>
__global__ void compute_each(Values<T>* all, Compute compute) {
  Values<T> v = all[threadIdx.x];
  compute(v);
  all[threadIdx.x] = v;
}

/// A product that the host's compiler cannot fuse.
template <class T>
T rounded(T a, T b) {
  const volatile T product = a * b;
  return product;
}

/// Runs a lambda on values whose products nearly cancel, so that each rounding shows.
template <class T, class Compute, class Expect>
void check_both(Compute compute, Expect expect) {
  std::mt19937 random(1);
  std::uniform_real_distribution<T> near_one(1, T{1.001});
  std::vector<Values<T>> inputs(256);
  for (Values<T>& v : inputs)
    v = {near_one(random), near_one(random), near_one(random), near_one(random), 0, 0};
  const gpu::Buffer values(inputs);
  compute_each<<<1, inputs.size()>>>(values.data(), compute);
  int wrong = 0;
  for (const Values<T>& got : values.to_host()) {
    Values<T> wanted = got;
    expect(wanted);
    wrong += wanted.first != got.first || wanted.second != got.second ? 1 : 0;
  }
  CHECK(wrong == 0);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define FUSION(name, on_device, on_host)                      \
  struct name {                                               \
    template <class T>                                        \
    __device__ void operator()(Values<T>& v) const {          \
      [[maybe_unused]] auto& [a, b, c, d, first, second] = v; \
      on_device;                                              \
    }                                                         \
  };                                                          \
  TEST_CASE("fusion: " #on_device) {                          \
    const auto expect = [](auto& v) {                         \
      using std::fma;                                         \
      [[maybe_unused]] auto& [a, b, c, d, first, second] = v; \
      on_host;                                                \
    };                                                        \
    check_both<float>(name(), expect);                        \
    check_both<double>(name(), expect);                       \
  }
// NOLINTEND(bugprone-macro-parentheses)

// clang-format off
FUSION(Sum, first = a * b + c, first = fma(a, b, c))
FUSION(Minuend, first = a * b - c, first = fma(a, b, -c))
FUSION(Subtrahend, first = c - a * b, first = fma(-a, b, c))
FUSION(Negated, first = -(a * b) - c, first = fma(-a, b, -c))
FUSION(TwoProducts, first = a * b - c * d, first = fma(a, b, -rounded(c, d)))
FUSION(Chain, first = c - a * b - c * d, first = fma(-c, d, fma(-a, b, c)))
FUSION(TwoDifferences, (first = c - a * b, second = d - a * b), (first = fma(-a, b, c), second = fma(-a, b, d)))
FUSION(BothWays, (first = c - a * b, second = a * b - d), (first = fma(-a, b, c), second = fma(a, b, -d)))
FUSION(AlsoStored, (first = c - a * b, second = a * b), (second = rounded(a, b), first = c - second))
FUSION(AlsoMultiplied, (first = c - a * b, second = a * b * d), (first = c - rounded(a, b), second = rounded(a, b) * d))
FUSION(OwnProductFirst, (first = a * b - c * d, second = c - a * b), (first = fma(-c, d, rounded(a, b)), second = c - rounded(a, b)))
// clang-format on

}  // namespace fusion
