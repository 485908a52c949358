#pragma once

/// \file
/// Copies of the course for others: neither has the solutions or the tests' model answers.

#include <filesystem>
#include <string>
#include <vector>

namespace grading {

/// Where the course is.
struct Checkout {
  std::filesystem::path root;
  std::filesystem::path private_labs;  ///< Empty to leave them out.
};

/// Writes a zip of the course, in a folder named warploops.
void write_student_edition(const Checkout& checkout, const std::filesystem::path& zip);

/// Writes a Gradescope autograder, which gives `grade_arguments` to the grader for each submission.
void write_autograder(const Checkout& checkout, const std::filesystem::path& zip,
                      const std::vector<std::string>& grade_arguments);

}  // namespace grading
