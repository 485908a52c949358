#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "sim/command/report_json.hpp"

namespace sim::command {

/// A command that runs with our terminal and our environment. A signal that would end us goes to
/// it instead, so that we are still there to report.
class Child {
 public:
  /// Starts the command. The first word is the program's path.
  explicit Child(std::vector<std::string> words);

  /// Waits for its end. The code is its exit status, or 128 plus the signal that killed it.
  Outcome wait() const;

 private:
  pid_t id_;
};

}  // namespace sim::command
