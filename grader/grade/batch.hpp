#pragma once

/// \file
/// Marks a whole plan: in parallel, each distinct file once, and none that was marked before.

#include <filesystem>
#include <functional>
#include <string>

#include "grader/grade/mark_json.hpp"
#include "grader/grade/plan.hpp"

namespace grading {

struct Batch {
  /// What an entry with a file is to be marked under.
  std::function<Conditions(const Entry&)> conditions;
  /// Gives one mark, in a child process.
  std::function<marking::Mark(const Conditions&)> mark;
  /// Sees each new mark before it is saved. It throws if the fault is the machine's.
  std::function<void(const marking::Mark&)> vet;
  /// Is given a line after each mark.
  std::function<void(const std::string&)> progress;
  int jobs = 1;
  int share = 1;  ///< This run marks every `shares`th file, from this one on.
  int shares = 1;
};

/// Gives the plan's entries their marks. One whose marking itself fails gets a note instead.
/// Returns how many files are still waiting for the runs with the other shares.
int mark_plan(Plan& plan, const Batch& batch, const SavedMarks& saved);

}  // namespace grading
