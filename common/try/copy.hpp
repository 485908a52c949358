#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/chapter.hpp"

/// Steps as whole programs, which a learner can change and take elsewhere.
namespace copies {

struct Copy {
  std::string step_file;  ///< As it is included: `NN_name/FILE.cuh`.
  std::string text;
  harness::Size size;             ///< The program's first argument, on each device.
  const harness::Inputs* inputs;  ///< Of the question that the size comes from.
};

/// The chapter's steps in order, each once.
std::vector<const harness::Step*> steps_of(const harness::Chapter& chapter);

/// A peer or a call of the library has no kernel in its file.
bool can_be_copied(const harness::Step& step);

/// The file that holds the step, as it is included.
std::string file_of(const harness::Step& step);

/// The step as a program, made from its source as that is now.
Copy copy_of(const harness::Chapter& chapter, const harness::Step& step);

}  // namespace copies
