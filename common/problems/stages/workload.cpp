#include <fmt/format.h>

#include <iterator>
#include <utility>

#include "gpu/buffer.hpp"
#include "problems/stages/problem.hpp"

namespace stages {
namespace {

class Workload : public harness::WorkloadOf<SolveJob> {
 public:
  explicit Workload(System system)
      : host_(std::move(system)),
        entries_(std::span<const float>(host_.entries.get(), host_.b.size() * host_.b.size())),
        b_(host_.b),
        x_(host_.n) {}

  SolveJob job() const override { return {entries_.data(), host_.n, b_.data(), x_.data()}; }
  std::string describe() const override {
    return fmt::format("{} stages", fmt::group_digits(host_.n));
  }
  harness::Work work() const override { return {host_.n * (host_.n + 1.0) / 2, "entries", 40}; }
  void poison() override { x_.poison(); }
  harness::Mistake check() override { return check_residual(host_, x_.to_host()); }
  void run_limit() const override { limit(job()); }

  std::string answer() const override {
    std::string csv = "row,x\n";
    int row = 0;
    for (const float x : x_.to_host()) fmt::format_to(std::back_inserter(csv), "{},{}\n", row++, x);
    return csv;
  }

 private:
  System host_;
  gpu::Buffer<float> entries_;
  gpu::Buffer<float> b_;
  gpu::Buffer<float> x_;
};

}  // namespace

std::unique_ptr<harness::Workload> make(System system) {
  return std::make_unique<Workload>(std::move(system));
}

}  // namespace stages
