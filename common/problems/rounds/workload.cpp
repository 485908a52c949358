#include <atomic>

#include "problems/exact_workload.hpp"
#include "problems/hot_loop.hpp"
#include "problems/parallel.hpp"
#include "problems/rounds/problem.hpp"

namespace rounds {
namespace {

class Workload : public problems::ExactWorkload<RoundsJob, unsigned> {
 public:
  Workload(const std::vector<unsigned>& starts, TripCounts trip_count)
      : ExactWorkload("state"), starts_(starts), trip_count_(trip_count) {
    Outcome outcome = reference(starts, trip_count);
    evaluations_ = outcome.evaluations;
    expect(std::move(outcome.ends));
  }

  RoundsJob job() const override {
    return {starts_.data(), static_cast<int>(starts_.size()), trip_count_, device_answer()};
  }
  std::string describe() const override {
    return fmt::format("{} states, {} rounds", fmt::group_digits(starts_.size()), round_count);
  }
  harness::Work work() const override { return {static_cast<double>(evaluations_), "scores", 160}; }
  void run_limit() const override { limit(evaluations_, device_answer()); }

 private:
  gpu::Buffer<unsigned> starts_;
  TripCounts trip_count_;
  std::int64_t evaluations_ = 0;
};

/// Takes `state` through all rounds, and returns how many candidates that took.
HOT_LOOP std::int64_t play(unsigned& state, TripCounts trip_count) {
  constexpr int batch = 8;  // Scored side by side, in one vector register.
  std::int64_t evaluations = 0;
  for (int round = 0; round < round_count; ++round) {
    const int trips = trip_count(state);
    Best winner = {-INFINITY, -1};
    for (int first = 0; first < trips; first += batch) {
      float scores[batch];
#pragma omp simd
      for (int k = 0; k < batch; ++k) scores[k] = candidate(state, first + k).score;
      for (int k = 0; k < std::min(batch, trips - first); ++k) {
        if (scores[k] > winner.score) winner = {scores[k], first + k};
      }
    }
    state = next_state(state, winner);
    evaluations += trips;
  }
  return evaluations;
}

}  // namespace

Outcome reference(const std::vector<unsigned>& starts, TripCounts trip_count) {
  std::vector<unsigned> states = starts;
  std::atomic<std::int64_t> evaluations = 0;
  problems::in_parallel(static_cast<int>(states.size()), 64, [&](int begin, int end) {
    std::int64_t in_piece = 0;
    for (int index = begin; index < end; ++index) in_piece += play(states[index], trip_count);
    evaluations += in_piece;
  });
  return {std::move(states), evaluations};
}

std::unique_ptr<harness::Workload> make(int count, TripCounts trip_count, std::uint32_t seed) {
  std::vector<unsigned> starts(count);
  for (int index = 0; index < count; ++index) starts[index] = random_bits(seed, index);
  return std::make_unique<Workload>(starts, trip_count);
}

}  // namespace rounds
