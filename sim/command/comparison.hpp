#pragma once

#include <map>
#include <string>
#include <vector>

namespace sim::command {

/// The figures of a run, as its JSON report has them.
class RunFigures {
 public:
  /// Throws if the text is not such a report. `name` is for the message.
  RunFigures(const std::string& report, const std::string& name);

  /// A table of how each count and the estimate have changed: for each kernel of both runs, and in all.
  std::string changes_since(const RunFigures& before) const;

 private:
  using Figures = std::map<std::string, double>;

  std::vector<std::string> order_;
  std::map<std::string, Figures> kernels_;
  Figures all_;
  unsigned multiprocessors_ = 0;
};

}  // namespace sim::command
