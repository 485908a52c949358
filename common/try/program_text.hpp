#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace copies {

/// The longest that a copy may be.
constexpr std::size_t most_lines = 200;

/// The text for each @NAME@ in a template. A line that holds one of `leave_out` is left out.
using Blanks = std::map<std::string, std::string>;
inline const std::string leave_out = "\n(left out)\n";

/// Where `#include "name"` finds its file in the course.
std::filesystem::path course_file(const std::string& name);

/// One whole program: program.cu.in with its blanks filled, and with each file of the course that
/// it includes written out in place. The step's own file, `blanks["STEP_FILE"]`, goes in word for
/// word but for its namespace. Helpers that nothing calls are left out, and from a program that
/// would be too long, so are comments and empty lines outside the step.
std::string program_text(std::string title, const Blanks& blanks);

}  // namespace copies
