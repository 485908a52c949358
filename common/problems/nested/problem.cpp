#include "problems/nested/problem.hpp"
#include "problems/exact_workload.hpp"
#include "problems/ragged/workload.hpp"
#include "problems/random.hpp"

namespace nested {
namespace {

class Workload : public problems::ExactWorkload<NestedJob, float>, public ragged::Scored {
 public:
  Workload(ragged::HostRows rows, ragged::Score score, const std::vector<int>& first_rows)
      : ExactWorkload("group"),
        Scored{score},
        rows_(std::move(rows), score),
        first_rows_(first_rows) {
    expect(reference(rows_.expected(), first_rows));
  }

  NestedJob job() const override {
    return {rows_.job().values, rows_.job().offsets, first_rows_.data(), group_count(),
            device_answer()};
  }
  std::string describe() const override {
    return fmt::format("{} groups of {}", fmt::group_digits(group_count()), rows_.describe());
  }
  harness::Work work() const override { return rows_.work(); }
  void run_limit() const override { rows_.run_limit(); }

 private:
  int group_count() const { return static_cast<int>(first_rows_.size()) - 1; }

  ragged::Workload rows_;
  gpu::Buffer<int> first_rows_;
};

std::unique_ptr<harness::Workload> make(ragged::HostRows rows, ragged::Score score,
                                        std::uint32_t seed) {
  const problems::Random random = problems::Random(seed).fork(2);
  std::vector<int> first_rows = {0};
  for (int group = 0; first_rows.back() < rows.count(); ++group) {
    first_rows.push_back(std::min(rows.count(), first_rows.back() + random.between(0, 8, group)));
  }
  return std::make_unique<Workload>(std::move(rows), score, first_rows);
}

}  // namespace

harness::Inputs inputs(const ragged::Grid& grid) {
  return {[=](const harness::Options& options) {
            return ragged::cases(options, grid, "nested-", make);
          },
          [] { return ragged::edges(make); }, ragged::full_size};
}

std::vector<float> reference(const std::vector<Best>& best_of_row,
                             const std::vector<int>& first_rows) {
  std::vector<float> best(first_rows.size() - 1, -INFINITY);
  for (std::size_t group = 0; group < best.size(); ++group) {
    for (int row = first_rows[group]; row < first_rows[group + 1]; ++row) {
      best[group] = std::max(best[group], best_of_row[row].score);
    }
  }
  return best;
}

}  // namespace nested
