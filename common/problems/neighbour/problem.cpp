#include "problems/neighbour/problem.hpp"
#include "problems/exact_workload.hpp"
#include "problems/ragged/workload.hpp"

namespace neighbour {
namespace {

class Workload : public problems::ExactWorkload<NeighbourJob, float>, public ragged::Scored {
 public:
  Workload(ragged::HostRows rows, ragged::Score score)
      : ExactWorkload("the neighbour of row"), Scored{score}, rows_(std::move(rows), score) {
    expect(reference(rows_.expected()));
  }

  NeighbourJob job() const override {
    const RaggedJob rows = rows_.job();
    return {rows.values, rows.offsets, rows.rows, rows.best, device_answer()};
  }
  std::string describe() const override { return rows_.describe(); }
  harness::Work work() const override { return rows_.work(); }
  void run_limit() const override { rows_.run_limit(); }

  void poison() override {
    rows_.poison();
    ExactWorkload::poison();
  }

  harness::Mistake check() override {
    const harness::Mistake mistake = rows_.check();
    return mistake ? mistake : ExactWorkload::check();
  }

 private:
  ragged::Workload rows_;
};

std::unique_ptr<harness::Workload> make(ragged::HostRows rows, ragged::Score score,
                                        std::uint32_t /*seed*/) {
  return std::make_unique<Workload>(std::move(rows), score);
}

}  // namespace

harness::Inputs inputs(const ragged::Grid& grid) {
  return {[=](const harness::Options& options) {
            return ragged::cases(options, grid, "neighbour-", make);
          },
          [] { return ragged::edges(make); }, ragged::full_size};
}

std::vector<float> reference(const std::vector<Best>& best_of_row) {
  std::vector<float> next_door(best_of_row.size(), -INFINITY);
  for (std::size_t row = 0; row < next_door.size(); ++row) {
    if ((row ^ 1) < next_door.size()) next_door[row] = best_of_row[row ^ 1].score;
  }
  return next_door;
}

}  // namespace neighbour
