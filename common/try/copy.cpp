#include "try/copy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include "harness/options.hpp"
#include "support/text_file.hpp"
#include "try/program_text.hpp"

namespace copies {
namespace {

using harness::Step;

/// The first of the step's inputs that it is to be tried on.
std::pair<harness::Recipe, const harness::Inputs*> input_for(const harness::Chapter& chapter,
                                                             const Step& step) {
  for (const harness::Question& question : chapter.questions) {
    if (std::ranges::count(question.steps, step.name, &Step::name) == 0) continue;
    for (const harness::Case& input : question.inputs.cases({})) {
      if (input.name.find(step.copy_input) != std::string::npos)
        return {input.recipe, &question.inputs};
    }
  }
  throw std::logic_error(fmt::format("{} has no input named {}", step.name, step.copy_input));
}

std::string only_if(bool wanted) { return wanted ? "" : leave_out; }

std::string print_figures(const Step& step) {
  std::string code;
  for (const auto& [name, figure] : step.figures) {
    code += fmt::format("{1}  printf(\"{0}: %.1f\\n\", {0}(job));", name, code.empty() ? "" : "\n");
  }
  return code.empty() ? leave_out : code;
}

}  // namespace

std::vector<const Step*> steps_of(const harness::Chapter& chapter) {
  std::vector<const Step*> steps;
  for (const harness::Question& question : chapter.questions) {
    for (const Step& step : question.steps) {
      if (std::ranges::count(steps, step.name, &Step::name) == 0) steps.push_back(&step);
    }
  }
  return steps;
}

bool can_be_copied(const Step& step) {
  return step.role == harness::Role::step || step.role == harness::Role::flawed;
}

std::string file_of(const Step& step) {
  const std::string name = step.code.substr(0, step.code.find("::")) + ".cuh";
  for (const auto& chapter : std::filesystem::directory_iterator(COURSE_FOLDER "/chapters")) {
    if (std::filesystem::exists(chapter.path() / name)) return chapter.path().filename() / name;
  }
  throw std::runtime_error(fmt::format("{} is registered as {}, but no chapter has a file {}",
                                       step.name, step.code, name));
}

Copy copy_of(const harness::Chapter& chapter, const Step& step) {
  const auto [recipe, inputs] = input_for(chapter, step);
  const std::string file = file_of(step);
  const std::string function = step.code.substr(step.code.find("::") + 2);
  const bool prepared = function.starts_with("prepare");
  const bool has_scratch =
      support::read_file(course_file(file)).find("gpu/scratch.cuh") != std::string::npos;

  Blanks blanks = recipe.blanks;
  blanks.insert({{"STEP_FILE", file},
                 {"MAIN_TEMPLATE", step.main_template},
                 {"SIZE", std::to_string(recipe.size.simulator)},
                 {"FUNCTION", function},
                 {"ARGUMENTS", blanks.contains("SCORE") ? "job, score" : "job"},
                 {"FIGURES", print_figures(step)},
                 {"CALLS", prepared ? "prepared_calls.cu.in" : "launch_calls.cu.in"},
                 {"IF_SCRATCH", only_if(has_scratch)},
                 {"IF_IT_MAY_HANG", only_if(!step.runs_on_gpu)}});
  const std::string title = fmt::format(
      "// {0}, a step of the warploops course, as a whole program. It is yours to change.\n"
      "// nvcc -std=c++17 -O2 -arch=native {0}.cu && ./a.out {1}\n",
      step.name, recipe.size.gpu);
  return {file, program_text(title, blanks), recipe.size, inputs};
}

}  // namespace copies
