#include "gpu/scratch_scope.hpp"
#include "problems/alignment/problem.hpp"
#include "problems/exact_workload.hpp"
#include "sim/runtime/session.hpp"

namespace alignment {
namespace {

constexpr double most_cells_for_cpu = 1e10;
constexpr double cpu_cells_per_second = 2e9;

class Workload : public problems::ExactWorkload<AlignJob, int> {
 public:
  Workload(const Pair& pair, Judge judge)
      : ExactWorkload("pair"), a_(upper_case(pair.a)), b_(upper_case(pair.b)) {
    // A judge launches once per anti-diagonal, which the CPU beats while those are short.
    const bool too_large = cells() > most_cells_for_cpu && std::min(a_.size(), b_.size()) > 8192;
    const bool asks = judge && too_large && !sim::simulating();
 if (too_large && !asks) fmt::print(stderr, "working out the right answer on the CPU, which takes an estimated {:.0f} s\n", cells() / cpu_cells_per_second);
 score_ = asks ? ask(judge) : reference(pair.a, pair.b);
    expect({score_});
  }

  AlignJob job() const override { return job_into(device_answer()); }
  std::string describe() const override {
    return fmt::format("{} by {} letters, best score {}", fmt::group_digits(a_.size()),
                       fmt::group_digits(b_.size()), score_);
  }
  harness::Work work() const override { return {cells(), "cells", instructions_per_cell}; }
  void run_limit() const override { limit(job()); }
  std::string answer() const override { return fmt::format("{}\n", host_answer()[0]); }

 private:
  double cells() const { return static_cast<double>(a_.size()) * static_cast<double>(b_.size()); }

  AlignJob job_into(int* best) const {
    return {a_.data(), static_cast<int>(a_.size()), b_.data(), static_cast<int>(b_.size()), best};
  }

  int ask(Judge judge) const {
    const gpu::Buffer<int> best(1);
    const gpu::ScratchScope scratch;
    judge(job_into(best.data()));
    gpu::finish();
    return best.to_host()[0];
  }

  gpu::Buffer<char> a_;
  gpu::Buffer<char> b_;
  int score_ = 0;
};

}  // namespace

std::unique_ptr<harness::Workload> make(const Pair& pair, Judge judge) {
  return std::make_unique<Workload>(pair, judge);
}

harness::Forecast sweeping_tiles(const harness::Workload& input, int tile_size) {
  const auto job = harness::job_of<AlignJob>(input);
  const std::int64_t diagonals = (std::int64_t{job.rows} + job.columns) / tile_size;
  const double seconds_each = harness::launch_seconds + tile_size * 100e-9;
  harness::Forecast forecast = harness::repeating(diagonals, seconds_each, "anti-diagonals");
  forecast.seconds = std::max(forecast.seconds, input.work().items * 2e-12);
  return forecast;
}

}  // namespace alignment
