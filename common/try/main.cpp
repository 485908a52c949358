// `./course try N STEP`: gives the learner a step as a program, and runs that beside the original.

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <filesystem>
#include <optional>

#include "harness/options.hpp"
#include "sim/explain/source.hpp"
#include "sim/runtime/session.hpp"
#include "support/process.hpp"
#include "support/text_file.hpp"
#include "support/work_folder.hpp"
#include "try/compare.hpp"
#include "try/copy.hpp"

namespace copies {
namespace {

namespace fs = std::filesystem;

/// The exit status when the copy could not be judged.
constexpr int trouble = 2;

std::string list_steps(const harness::Chapter& chapter) {
  std::string text;
  for (const harness::Step* step : steps_of(chapter)) {
    if (!can_be_copied(*step)) continue;
    text += fmt::format("  {:<22}{:<8}chapters/{}\n", step->name,
                        step->role == harness::Role::flawed ? "flawed" : "", file_of(*step));
  }
  return text;
}

const harness::Step& find_step(const harness::Chapter& chapter, const std::string& name) {
  for (const harness::Step* step : steps_of(chapter)) {
    if (step->name != name) continue;
    if (can_be_copied(*step)) return *step;
    throw std::invalid_argument(
        fmt::format("{} has no kernel of its own to copy: chapters/{} only calls a library", name,
                    file_of(*step)));
  }
  std::string steps = list_steps(chapter);
  steps.pop_back();
  throw std::invalid_argument(fmt::format("there is no step \"{}\". There are:\n{}", name, steps));
}

int try_step(const harness::Chapter& chapter, const harness::Step& step, const fs::path& folder,
             std::optional<int> size) {
  if (step.why_unavailable && !step.why_unavailable().empty()) {
    throw std::runtime_error(step.name + " " + step.why_unavailable());
  }
  const Copy copy = copy_of(chapter, step);
  // The problem knows which sizes it can take, and throws the cause for most others.
  harness::Options asked;
  asked.size = size;
  if (size && copy.inputs->cases(asked).empty())
    throw std::runtime_error(step.name + " cannot take that --size");
  const fs::path file = folder / (step.name + ".cu");
  if (support::start_work(file, copy.text)) {
    fmt::print(
        "Made {} from chapters/{}.\nIt is a whole program: edit it, then run this command again.\n",
        sim::display_path(file), copy.step_file);
    std::fflush(stdout);
  }
  const harness::Verdict verdict = compare(copy, step.role, file, size);
  if (verdict == harness::Verdict::skipped) return trouble;
  return verdict == harness::Verdict::right ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace
}  // namespace copies

int main(int argc, char** argv) try {
  const harness::Chapter chapter = harness::chapter();
  // The program is called try_NN_name.
  const std::string folder_name =
      std::filesystem::read_symlink("/proc/self/exe").filename().string().substr(4);
  CLI::App app(
      "Copies a step into work/ as a whole program, unless it is there. Then builds your "
      "copy, and runs it beside the original. See docs/running.md.",
      "./course try " + folder_name.substr(0, 2));
  std::string name;
  std::string device = "auto";
  std::optional<int> size;
  app.add_option("STEP", name, "Without it, the steps are listed");
  app.add_option("--device", device, "auto takes a GPU too, if one works")
      ->check(CLI::IsMember({"auto", "gpu", "sim"}));
  app.add_option("--size", size, "The size of the input on that device")
      ->check(CLI::Range(0, harness::largest_size));
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? EXIT_SUCCESS : copies::trouble;
  }

  if (name.empty()) {
    fmt::print("{}\n{}", chapter.title, copies::list_steps(chapter));
    return EXIT_SUCCESS;
  }
  const harness::Step& step = copies::find_step(chapter, name);
  sim::choose_device(sim::parse_device_choice(device));
  support::pass_signals_to_children();
  return copies::try_step(chapter, step, support::work_folder() / folder_name, size);
} catch (const std::exception& error) {
  std::fprintf(stderr, "course try: %s\n", error.what());
  return copies::trouble;
}
