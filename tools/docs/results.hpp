#pragma once

#include <map>
#include <string>
#include <vector>

#include "docs/markdown.hpp"

namespace docs {

/// One step on one case. docs/running.md describes the fields.
struct Row {
  std::string step;
  std::string input;  ///< The case.
  std::string label;
  std::string verdict;  ///< "skipped" or "exposed" if it has no time, else empty.
  std::string remark;
  std::map<std::string, double> counters;

  bool has_time() const { return verdict.empty(); }
  bool is_rung() const { return label == "step" || label == "final"; }

  /// Throws if the row has no such counter.
  double counter(const std::string& name) const;
  double seconds() const { return counter("real_time") / 1e6; }
};

/// What a chapter or a benchmark wrote with `--benchmark_out`.
class Results {
 public:
  explicit Results(const std::string& json);

  const std::string& device() const { return device_; }

  /// The row, or null.
  const Row* find(const std::string& step, const std::string& input) const;
  /// The row called STEP/CASE. Throws if there is none.
  const Row& at(const std::string& name) const;
  /// The steps that have this label.
  Words steps_labelled(const std::string& label) const;
  /// The cases that match `patterns` and have one of `steps`. Throws if a pattern or a step is
  /// idle.
  Words cases(const std::string& patterns, const Words& steps) const;

 private:
  std::string device_;
  std::vector<Row> rows_;
};

/// A regular expression for every case that `patterns` may match.
std::string regex_for(const std::string& patterns);

/// The cases by the parts in which they differ; a lone case by all its parts.
Words short_names(const Words& cases);

}  // namespace docs
