#pragma once

#include <vector>

namespace ragged {

/// Ragged rows in host memory: row r is values[offsets[r]] up to values[offsets[r + 1]].
struct HostRows {
  std::vector<float> values;
  std::vector<int> offsets = {0};

  int count() const { return static_cast<int>(offsets.size()) - 1; }
  int length(int row) const { return offsets[row + 1] - offsets[row]; }
};

}  // namespace ragged
