#pragma once

/// \file
/// The learner's own files: work/NN_name/lab.cu, and beside it what the course remembers.

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "grader/engine/mark.hpp"

namespace marking {

/// Where the learner's copy of a lab is, or will be.
std::filesystem::path work_file(const Lab& lab);

/// Copies the starter there and says so, unless there is a file already. Returns `work_file`.
std::filesystem::path start_work(const Lab& lab);

/// Counts one more hint as seen, up to the last, and returns how many are.
std::size_t take_hint(const Lab& lab);

/// Remembers how the learner's copy did when it held `source`, and returns that in a line.
std::string remember(const Lab& lab, std::string_view source, const Mark& mark);

/// That line, unless the source or the lab has changed since.
std::optional<std::string> recall(const Lab& lab, std::string_view source);

}  // namespace marking
