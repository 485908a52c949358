#pragma once

#include <vector>

#include "gpu/buffer.hpp"
#include "harness/workload.hpp"
#include "problems/ragged/host_job.cuh"
#include "problems/ragged/job.cuh"
#include "problems/ragged/rows.hpp"
#include "problems/ragged/score.hpp"

namespace ragged {

/// Ragged rows with their reference answer.
class Workload : public harness::WorkloadOf<RaggedJob>, public Scored {
 public:
  Workload(HostRows rows, Score score);

  RaggedJob job() const override;
  HostJob host_job() const;
  std::string describe() const override;
  harness::Work work() const override;
  void poison() override { best_.poison(); }
  harness::Mistake check() override;
  /// Reads the values and offsets once, computes each score, and writes one result per row.
  void run_limit() const override;
  /// CSV with the header `row,length,index,score`.
  std::string answer() const override;

  const std::vector<Best>& expected() const { return expected_; }

 private:
  HostRows host_;
  int longest_row_;
  gpu::Buffer<float> values_;
  gpu::Buffer<int> offsets_;
  gpu::Buffer<Best> best_;
  std::vector<Best> expected_;
  std::vector<Best> actual_;  // Kept between checks: it can be a gigabyte of fresh pages.
};

}  // namespace ragged
