#pragma once

/// \file
/// Marks as JSON: our own, kept for resuming, and Gradescope's.

#include <filesystem>
#include <optional>
#include <string>

#include "grader/grade/plan.hpp"

namespace grading {

std::string to_json(const marking::Mark& mark);
marking::Mark mark_from_json(const std::string& text);

/// All that a mark depends on.
struct Conditions {
  std::string lab;
  std::string source;
  std::uint64_t seed = 0;
  marking::Weights weights;
  std::string build;  ///< Changes with the course, its labs, their budgets and the compiler.
};

/// A folder of finished marks, one file each. Any number of runs may share it at once.
class SavedMarks {
 public:
  explicit SavedMarks(std::filesystem::path folder);

  /// The mark given under exactly these conditions. A damaged file, or one in another format
  /// version, counts as none.
  std::optional<marking::Mark> find(const Conditions& conditions) const;
  void save(const Conditions& conditions, const marking::Mark& mark) const;

 private:
  std::filesystem::path folder_;
};

/// An autograder's results.json. Students may submit again, so only the staff see the seed.
std::string gradescope_results(const Entry& entry);

}  // namespace grading
