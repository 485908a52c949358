#pragma once

#include <sys/types.h>

#include <map>
#include <string>
#include <vector>

#include "harness/runner.hpp"

namespace harness {

/// Runs rows ahead of their turn, in a process for each core. The simulator uses one, and no row
/// depends on another.
class Workers {
 public:
  /// There are none on a GPU, or for an input of the user's, which may fill the memory by itself.
  Workers(const Agenda& agenda, const Options& options);
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers();

  bool empty() const { return pipes_.empty(); }
  /// Waits for the row's outcome. Throws what running it threw.
  Section outcome_of(const Row& row);

 private:
  void receive();

  struct Pipe {
    int descriptor = -1;
    pid_t worker = 0;
    std::string unfinished_line{};
  };
  std::vector<Pipe> pipes_;
  std::map<std::string, std::string> received_;  ///< By row.
};

}  // namespace harness
