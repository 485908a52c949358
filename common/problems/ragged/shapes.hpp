#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "problems/ragged/rows.hpp"

namespace ragged {

/// The nine shapes that the course measures.
const std::vector<std::string>& standard_shapes();

/// C++ for the length of the next row after `rows` of them, in an input of `size` values.
/// Throws std::invalid_argument, listing the forms that a name can take, unless `shape` is one.
std::string length_code(const std::string& shape);

/// Rows of the named shape that hold exactly `value_count` values, from -1 to 1.
/// The last row is cut short to make the count come out.
HostRows generate(const std::string& shape, int value_count, std::uint32_t seed);

/// Rows of the given lengths, with values from -1 to 1.
HostRows with_lengths(const std::vector<int>& lengths, std::uint32_t seed);

/// Rows with the given values.
HostRows with_values(const std::vector<std::vector<float>>& rows);

}  // namespace ragged
