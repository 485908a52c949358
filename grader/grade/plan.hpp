#pragma once

/// \file
/// Decides which of each student's files is marked, and as which lab.

#include <optional>
#include <string>
#include <vector>

#include "grader/engine/mark.hpp"
#include "grader/grade/roster.hpp"

namespace grading {

/// What a file can be recognised by.
struct KnownLab {
  std::string name;
  std::string starter;  ///< Its text.
};

/// One student's work on one lab: a row of the marks.
struct Entry {
  Student student;
  std::string lab;                      ///< Empty if nothing shows which.
  std::optional<File> file{};           ///< None if there is nothing to mark.
  std::string note{};                   ///< For the instructor and the student.
  std::optional<marking::Mark> mark{};  ///< None if there is no file, or marking itself failed.
};

struct Plan {
  std::vector<Entry> entries;  ///< At least one for every student.
  std::vector<File> unplaced;  ///< Every file that is in no entry, each with the reason.
};

/// With `only`, the name of one of `labs`, every student has one entry, for that lab.
Plan make_plan(Roster roster, const std::vector<KnownLab>& labs, const std::string& only = "");

}  // namespace grading
