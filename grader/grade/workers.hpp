#pragma once

#include <csignal>
#include <cstddef>
#include <functional>
#include <stdexcept>
#include <string>

namespace grading {

/// Thrown on Ctrl-C, a closed terminal or a request to end, once every child is gone.
struct Interrupted : std::runtime_error {
  Interrupted() : std::runtime_error("interrupted; the same command goes on from here") {}
};

/// While it lives, the signals that would end us wait on a descriptor, so that we can clear up.
class HeldSignals {
 public:
  HeldSignals();
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals();

  int descriptor() const { return descriptor_; }

 private:
  sigset_t before_{};
  int descriptor_;
};

/// How a job went: what it returned, or else what it threw or died of.
struct JobResult {
  bool succeeded = false;
  std::string text;
};

/// Runs `job(0)` to `job(count - 1)`, each in a child process, so that one that crashes takes no
/// other with it. Calls `finished` in this process as each ends. The caller must have no threads.
void run_jobs(std::size_t count, std::size_t at_once,
              const std::function<std::string(std::size_t)>& job,
              const std::function<void(std::size_t, const JobResult&)>& finished);

/// The cores that this process may use.
int usable_cores();

}  // namespace grading
