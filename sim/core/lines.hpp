#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/ptx/module.hpp"
#include "sim/report.hpp"

namespace sim::machine {

/// An index that points at nothing.
constexpr std::uint32_t no_index = 0xffffffff;

/// The source lines of a kernel. Everything else names a line by its index here.
using LineTable = std::vector<ptx::Origin>;

inline SourceLine source_line(const LineTable& lines, std::uint32_t line) {
  if (line == no_index) return {};
  return {std::string(lines[line].file), lines[line].line};
}

}  // namespace sim::machine
