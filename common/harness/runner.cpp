#include "harness/runner.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "harness/trial.hpp"
#include "sim/explain/estimate.hpp"
#include "sim/runtime/session.hpp"

namespace harness {

Section Runner::run(const Row& row) {
  sim::configure(sim::scaled_to(row.multiprocessors, sim::options()));
  if (loaded_case_ != row.input.name) {
    workload_.reset();
    workload_ = row.input.make();
    loaded_case_ = row.input.name;
  }

  const std::string reason = row.always_runs ? "" : too_slow(*row.step, *workload_);
  const Result result = reason.empty()
                            ? check_and_time(*row.step, *workload_, options_.repeats)
                            : Result{row.step->name, row.step->role, Verdict::skipped, reason};

  if (row.name == agenda_.output_row && !options_.output.empty()) {
    if (result.verdict == Verdict::skipped) {
      throw std::runtime_error(fmt::format("{} has no answer: it {}", row.name, result.remark));
    }
    answer_ = workload_->answer();
  }

  const std::string machine = sim::simulating() ? fmt::format("; {} SMs", row.multiprocessors) : "";
  return {row.input.name, workload_->describe() + machine, workload_->work(), {result}};
}

}  // namespace harness
