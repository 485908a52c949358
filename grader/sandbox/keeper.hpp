#pragma once

/// \file
/// Each command has a keeper: a process between it and us that collects its output, watches the
/// clock, and kills what is left of it. It does so even when we are killed ourselves.

#include <functional>
#include <string>
#include <vector>

#include "grader/sandbox/sandbox.hpp"

namespace sandbox {

/// Closes every descriptor but these.
void close_all_but(const std::vector<int>& kept);

/// Forks, gives the child its descriptors and has it call `become_command`, which ends in exec or
/// throws. Returns once the child and its descendants are gone. The end of input on `line` stops
/// it.
Result keep(const Command& command, int line, const std::function<void()>& become_command);

}  // namespace sandbox
