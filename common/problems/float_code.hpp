#pragma once

#include <fmt/format.h>

#include <cmath>
#include <string>

namespace problems {

/// C++ for exactly this number, to go into a learner's copy of a step.
inline std::string float_code(float value) {
  if (std::isinf(value)) return value < 0 ? "-INFINITY" : "INFINITY";
  return fmt::format("{:#}F", value);
}

}  // namespace problems
