#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "gpu/buffer.hpp"
#include "harness/workload.hpp"

namespace problems {

/// A workload whose answer is an array of numbers that must equal the reference's exactly.
template <class Job, class Number>
class ExactWorkload : public harness::WorkloadOf<Job> {
 public:
  void poison() override { answer_.poison(); }

  harness::Mistake check() override {
    const std::vector<Number> actual = host_answer();
    const auto [got, wanted] = std::ranges::mismatch(actual, expected_);  // NaN equals nothing.
    if (got == actual.end()) return std::nullopt;
    return fmt::format("{} {}: expected {}, got {}", element_, got - actual.begin(), *wanted, *got);
  }

 protected:
  /// `element` says what each number belongs to, such as "row".
  explicit ExactWorkload(const char* element) : element_(element) {}

  void expect(std::vector<Number> expected) {
    expected_ = std::move(expected);
    answer_ = gpu::Buffer<Number>(expected_.size());
  }

  Number* device_answer() const { return answer_.data(); }
  std::vector<Number> host_answer() const { return answer_.to_host(); }

 private:
  const char* element_;
  std::vector<Number> expected_;
  gpu::Buffer<Number> answer_;
};

}  // namespace problems
