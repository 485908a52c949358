#include "problems/random.hpp"

#include "problems/parallel.hpp"

namespace problems {

std::vector<float> Random::values(int count) const {
  std::vector<float> result(count);
  in_parallel(count, 1 << 16, [&](int begin, int end) {
    for (int index = begin; index < end; ++index) result[index] = value(index);
  });
  return result;
}

}  // namespace problems
