#include <stdexcept>

#include "problems/exact_workload.hpp"
#include "problems/feedback/problem.hpp"
#include "problems/hot_loop.hpp"
#include "problems/parallel.hpp"
#include "problems/ragged/scores.cuh"

namespace feedback {
namespace {

class Workload : public problems::ExactWorkload<FeedbackJob, float> {
 public:
  explicit Workload(const std::vector<float>& values) : ExactWorkload("value"), values_(values) {
    expect(reference(values));
  }

  FeedbackJob job() const override {
    return {values_.data(), static_cast<int>(values_.size()), device_answer()};
  }
  std::string describe() const override { return fmt::format("{} maxima per value", repeats); }
  harness::Work work() const override {
    return {static_cast<double>(values_.size()) * repeats, "maxima", 8};
  }
  void run_limit() const override { limit(job()); }

 private:
  gpu::Buffer<float> values_;
};

/// The three curves are those of the cheap score. `results` starts as zeros.
HOT_LOOP void settle_all(const float* values, int count, float* results) {
  for (int repeat = 0; repeat < repeats; ++repeat) {
#pragma omp simd
    for (int i = 0; i < count; ++i) results[i] = Cheap{}(fmaf(0.25F, results[i], values[i]));
  }
}

}  // namespace

std::vector<float> reference(const std::vector<float>& values) {
  std::vector<float> results(values.size());
  problems::in_parallel(static_cast<int>(values.size()), 1 << 10, [&](int begin, int end) {
    settle_all(&values[begin], end - begin, &results[begin]);
  });
  return results;
}

float value_that_ties() {
  // The lines cross at t = -1/24, where y = 0.5t - 0.2. Rounding decides which x near it ties.
  const float crossing = -1.0F / 24;
  float x = crossing - 0.25F * fmaf(0.5F, crossing, -0.2F) - 1e-7F;
  for (int tries = 0; tries < 1000; ++tries, x = std::nextafter(x, 1.0F)) {
    const float t = fmaf(0.25F, reference({x})[0], x);
    if (fmaf(0.5F, t, -0.2F) == fmaf(-0.7F, t, -0.25F)) return x;
  }
  throw std::logic_error("the cheap score's straight curves no longer tie near -1/24");
}

std::unique_ptr<harness::Workload> make(const std::vector<float>& values) {
  return std::make_unique<Workload>(values);
}

}  // namespace feedback
