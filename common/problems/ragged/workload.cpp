#include "problems/ragged/workload.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "problems/ragged/reference.hpp"

namespace ragged {

Workload::Workload(HostRows rows, Score score)
    : Scored{score},
      host_(std::move(rows)),
      longest_row_(longest_row(host_)),
      values_(host_.values),
      offsets_(host_.offsets),
      best_(host_.count()),
      expected_(reference(host_, score)),
      actual_(host_.count()) {}

RaggedJob Workload::job() const {
  return {values_.data(),       offsets_.data(), host_.count(),
          host_.offsets.back(), longest_row_,    best_.data()};
}

HostJob Workload::host_job() const {
  return {host_.values.data(), host_.offsets.data(), host_.count(), best_.data()};
}

std::string Workload::describe() const {
  return fmt::format("{} {}, up to {} long", fmt::group_digits(host_.count()),
                     host_.count() == 1 ? "row" : "rows", fmt::group_digits(longest_row_));
}

harness::Work Workload::work() const {
  return {static_cast<double>(values_.size()), "values", score == Score::costly ? 150.0 : 20.0,
          200.0 * host_.count()};
}

harness::Mistake Workload::check() {
  best_.copy_to(actual_);
  const auto [got, wanted] = std::ranges::mismatch(actual_, expected_, [](Best a, Best b) {
    return a.score == b.score && a.position == b.position;
  });
  if (got == actual_.end()) return std::nullopt;
  return fmt::format("row {}: expected {} at {}, got {} at {}", got - actual_.begin(),
                     wanted->score, wanted->position, got->score, got->position);
}

std::string Workload::answer() const {
  std::string csv = "row,length,index,score\n";
  const std::vector<Best> best = best_.to_host();
  for (int row = 0; row < host_.count(); ++row) {
    fmt::format_to(std::back_inserter(csv), "{},{},{},{}\n", row, host_.length(row),
                   best[row].position, best[row].score);
  }
  return csv;
}

}  // namespace ragged
