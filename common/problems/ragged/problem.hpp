#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/inputs.hpp"
#include "harness/step.hpp"
#include "problems/ragged/forecasts.hpp"
#include "problems/ragged/host_job.cuh"
#include "problems/ragged/job.cuh"
#include "problems/ragged/score.hpp"
#include "problems/ragged/shapes.hpp"

/// The arg-max of each ragged row (chapters 01 to 05, and 08).
namespace ragged {

/// A problem's `step`, for functions that take the score after the job.
template <class Job>
struct ScoredStepMaker {
  const char* main_template;
  Job (*job_of)(const harness::Workload&) = harness::job_of<Job>;

  template <class Function>
  harness::Step operator()(const char* name, const char* code, Function function) const {
    const auto prepare = [=, job_of = job_of](const harness::Workload& input) {
      return with_score(dynamic_cast<const Scored&>(input).score, [&](auto score) {
        return harness::plan_of(function, job_of(input), score);
      });
    };
    return {name, prepare, code, main_template};
  }
};

constexpr ScoredStepMaker<RaggedJob> step{"ragged/main.cu.in"};

/// For steps that get the same rows in host memory.
namespace from_host {
HostJob job_of(const harness::Workload& input);
constexpr ScoredStepMaker<HostJob> step{"ragged/host_main.cu.in", job_of};
}  // namespace from_host

constexpr int full_size = 1 << 26;

/// Device memory per value: the input alone, and with the hungriest step's scratch.
constexpr harness::Footprint footprint{harness::largest_size, 4, 32};

/// Each shape with each score.
struct Grid {
  std::vector<std::string> shapes;
  std::vector<Score> scores = {Score::cheap};
  harness::Size size = {full_size, 1 << 20};
};

/// `--sweep` adds the other grids; without any, the first again at 2^20 values.
harness::Inputs inputs(const Grid& grid, std::vector<Grid> sweep = {});

/// So many rows of one value each, to expose a flaw. The values are random unless one is given.
harness::Inputs rows_of_one(const std::string& name, int rows, std::optional<float> value = {});

/// Problems that are built on ragged rows make their workloads from the same cases and edges.
using MakeFromRows = std::unique_ptr<harness::Workload> (*)(HostRows, Score, std::uint32_t seed);
harness::Cases cases(const harness::Options& options, const Grid& grid, const std::string& prefix,
                     MakeFromRows make);
harness::Cases edges(MakeFromRows make);

}  // namespace ragged
