#pragma once

/// \file
/// What the instructor and the students get back.

#include <filesystem>
#include <string>

#include "grader/grade/plan.hpp"

namespace grading {

/// `passed`, `failed`, the outcome of code that never got that far, `missing` or `not-marked`.
std::string status_of(const Entry& entry);

/// The course's version, the compiler and the seed, in a line.
std::string provenance(const marking::Mark& mark);

/// A page for one student, which needs no other file and runs no script.
std::string feedback_page(const Entry& entry);

/// Writes marks.csv, marks.xml, unplaced.csv and the folder feedback.
void write_reports(const Plan& plan, const std::filesystem::path& folder);

}  // namespace grading
