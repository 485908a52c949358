#pragma once

#include <optional>
#include <string>

namespace harness {

/// What is wrong with an answer, in words; nothing if it is right.
using Mistake = std::optional<std::string>;

/// The size of a problem, in the units that its throughput is quoted in.
struct Work {
  double items;
  const char* unit;
  /// Roughly how many instructions an item takes. Only used to leave out hopelessly slow runs.
  double instructions_per_item;
  double other_instructions = 0;  ///< Likewise: an empty row has no items, but is work.
};

/// One input of one problem, on the device, with room for the answer and a way to judge it.
class Workload {
 public:
  virtual ~Workload() = default;

  /// The input in a few words.
  virtual std::string describe() const = 0;
  virtual Work work() const = 0;

  /// Overwrites the answer with nonsense.
  virtual void poison() = 0;

  /// Compares the answer that is on the device with the reference.
  virtual Mistake check() = 0;

  /// Launches a kernel that does only the work that no solution can avoid, as fast as the card
  /// allows. What it writes is not the answer.
  virtual void run_limit() const = 0;

  /// The answer as the text of a file. Side problems have none.
  virtual std::string answer() const { return {}; }
};

/// A workload whose steps take a `Job`: the device pointers and sizes of its problem.
template <class Job>
class WorkloadOf : public Workload {
 public:
  virtual Job job() const = 0;
};

template <class Job>
Job job_of(const Workload& workload) {
  return dynamic_cast<const WorkloadOf<Job>&>(workload).job();
}

}  // namespace harness
