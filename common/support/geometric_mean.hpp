#pragma once

#include <cmath>
#include <functional>
#include <iterator>

namespace support {

/// The mean for ratios: twice as fast and half as fast average to 1. `items` is not empty, and
/// `ratio_of` gives a positive number for each.
template <class Range, class Projection = std::identity>
double geometric_mean(const Range& items, Projection ratio_of = {}) {
  double sum = 0;
  for (const auto& item : items) sum += std::log(std::invoke(ratio_of, item));
  return std::exp(sum / static_cast<double>(std::size(items)));
}

}  // namespace support
