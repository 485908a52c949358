#include "problems/triangle/problem.hpp"
#include "harness/options.hpp"
#include "problems/exact_workload.hpp"
#include "problems/hot_loop.hpp"
#include "problems/random.hpp"

namespace triangle {
namespace {

constexpr int full_size = 8192;

/// The longest side. The reference computes every cell, one after the other.
constexpr int max_size = 1 << 16;

class Workload : public problems::ExactWorkload<TriangleJob, float> {
 public:
  explicit Workload(const std::vector<float>& top) : ExactWorkload("column"), top_(top) {
    expect(reference(top));
  }

  TriangleJob job() const override {
    return {top_.data(), static_cast<int>(top_.size()), device_answer()};
  }
  std::string describe() const override {
    return fmt::format("{} columns", fmt::group_digits(top_.size()));
  }
  harness::Work work() const override {
    const auto m = static_cast<double>(top_.size());
    return {m * (m - 1) / 2, "cells", 20};
  }
  void run_limit() const override { limit(job()); }

 private:
  gpu::Buffer<float> top_;
};

HOT_LOOP void run_stages(float* cells, int m) {
  for (int k = 1; k < m; ++k) {
    for (int i = k; i < m; ++i) cells[i] = cell_below(cells[i], k);
  }
}

std::unique_ptr<harness::Workload> make(int m, std::uint32_t seed) {
  return std::make_unique<Workload>(problems::Random(seed).values(m));
}

}  // namespace

std::vector<float> reference(std::vector<float> top) {
  run_stages(top.data(), static_cast<int>(top.size()));
  return top;
}

harness::Inputs inputs(harness::Size size) {
  const auto cases = [=](const harness::Options& options) {
    if (!options.inputs.empty() || options.size > max_size) return harness::Cases{};
    harness::Cases one = square_cases(options, {size}, {}, {max_size, 8, 8}, make);
    one[0].name = "triangle-" + one[0].name;
    return one;
  };
  return {cases, [] { return harness::edges_of_sizes({0, 1, 2, 33, 257, 1030}, make); }, full_size};
}

}  // namespace triangle
