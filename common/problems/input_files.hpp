#pragma once

#include <filesystem>
#include <string>

#include "formats/matrix_market.hpp"

/// What the problems share in reading the user's files. Every refusal names the file and the cause.
namespace problems {

/// The file's name without its ending, in characters that are safe in any table or filter.
std::string case_name(const std::filesystem::path& path);

/// Read on the first call only: several questions ask for it, and it may be a pipe.
const formats::SparseMatrix& matrix_in(const std::filesystem::path& path);

/// Refuses a file that holds more than `most` of `what`.
void require_at_most(std::size_t most, std::size_t count, const char* what,
                     const std::filesystem::path& path);

}  // namespace problems
