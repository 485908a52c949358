#pragma once

#include <string>
#include <vector>

#include "harness/inputs.hpp"
#include "harness/notices.hpp"
#include "harness/step.hpp"

namespace harness {

/// One table of a chapter: every step on every input, and then the problem's limit.
struct Question {
  std::string text;
  Inputs inputs;
  std::vector<Step> steps;
  Notice notice;
};

struct Chapter {
  std::string title;
  std::vector<Question> questions;
};

/// Each chapter's main.cu defines this. Linked with harness/main.cpp it is the chapter's program,
/// with tests/chapters its test, and with common/try its `./course try`. So a step is listed once.
Chapter chapter();

}  // namespace harness
