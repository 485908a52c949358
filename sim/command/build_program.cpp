#include "sim/command/build_program.hpp"

#include <elf.h>
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "sim/command/build.hpp"
#include "sim/command/build_cache.hpp"
#include "sim/command/dependencies.hpp"
#include "sim/toolchain/configured.hpp"
#include "sim/toolchain/simulator_flags.hpp"
#include "support/text_file.hpp"

namespace sim::command {
namespace {

namespace fs = std::filesystem;
using support::Outcome;
using support::Output;
using support::Words;
using toolchain::Flag;
using toolchain::Flags;

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Outcome compile_once(const fs::path& source, const fs::path& object, Flags flags) {
  std::erase_if(flags, [](const Flag& flag) { return flag.is_one_of({"", "-l", "-L"}); });
  const Words words = words_of(flags);
  return BuildCache().make(words + Words{source}, object, [&]() -> BuildStep {
    const std::string rule = object.string() + ".d";
    const Outcome outcome =
        compile(source, object, words + Words{"-MD", "-MF", rule}, Output::captured);
    if (!outcome.succeeded()) return {outcome};
    const Words read = read_dependencies(rule) + values_of(flags, "-optf") +
                       Words{source, toolchain::nvcc, toolchain::host_compiler};
    const Words folders = values_of(flags, "-I") + values_of(flags, "-isystem") +
                          Words{fs::absolute(source).parent_path()};
    return {outcome, read, rivals_of(read, folders)};
  });
}

/// Compiles several at a time. The outcome has the messages of all, in order.
Outcome compile_all(const Words& sources, const Words& objects, const Flags& flags) {
  std::vector<Outcome> outcomes(sources.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t index = next++; index < sources.size(); index = next++) {
      outcomes[index] = compile_once(sources[index], objects[index], flags);
      if (!outcomes[index].succeeded()) next = sources.size();
    }
  };
  std::vector<std::future<void>> workers(std::clamp<std::size_t>(
      std::thread::hardware_concurrency(), 1, std::max<std::size_t>(sources.size(), 1)));
  for (auto& worker : workers) worker = std::async(std::launch::async, work);
  for (auto& worker : workers) worker.get();

  Outcome all;
  for (const Outcome& outcome : outcomes) {
    all.exit_code = std::max(all.exit_code, outcome.exit_code);
    all.output += outcome.output;
  }
  return all;
}

/// nvcc puts the names of its inputs into shell commands, so it gets links that we named. A shared
/// library keeps its name, by which the program will look for it.
Flags with_plain_names(Flags flags, const fs::path& folder) {
  for (int count = 0; Flag& flag : flags) {
    const fs::path file = flag.value.value_or("");
    if (!flag.name.empty() || file.extension() == ".so") continue;
    const fs::path link = folder / fmt::format("input{}{}", count++, file.extension().string());
    fs::create_symlink(fs::absolute(file), link);
    flag.value = link;
  }
  return flags;
}

/// The files among `flags` are objects and libraries of the user's.
Outcome link_once(const Words& objects, const fs::path& executable, Flags flags) {
  std::erase_if(flags, [](const Flag& flag) { return flag.name == "-x"; });
  if (!has(flags, "-ccbin")) flags.push_back({"-ccbin", toolchain::host_compiler});
  // The device's linker takes half a second, even with nothing to do.
  if (!has(flags, "-rdc") && !has(flags, "") && !has(flags, "-l")) flags.push_back({"-nodlink"});
  Words recipe = words_of(flags);
  for (const std::string& object : objects) {
    recipe.push_back(std::to_string(std::hash<std::string>()(support::read_file(object))));
  }
  return BuildCache().make(recipe, executable, [&]() -> BuildStep {
    const std::string rule = executable.string() + ".d";
    const Words start = {toolchain::nvcc, "-Wno-deprecated-gpu-targets", BRIDGE, "-o", executable};
    const Words write_rule = {"-Xlinker", fmt::format("\"--dependency-file={}\"", rule)};
    const Words words = words_of(with_plain_names(flags, executable.parent_path()));
    const Outcome outcome = support::run({start + write_rule + objects + words, Output::captured});
    if (!outcome.succeeded()) return {outcome};
    const Words read = read_dependencies(rule) + values_of(flags, "") + values_of(flags, "-optf");
    return {outcome, read, rivals_of(read, values_of(flags, "-L"))};
  });
}

Outcome compile_and_link(Flags flags, const fs::path& executable) {
  Words sources = values_of(flags, "");
  // A single file is CUDA, whatever its name.
  if (sources.size() == 1 && !has(flags, "-x") && !sources[0].ends_with(".c"))
    flags.push_back({"-x", "cu"});
  std::erase_if(sources, is_compiled);
  std::erase_if(flags, [](const Flag& flag) {
    return flag.name.empty() && !is_compiled(flag.value.value_or(""));
  });
  Words objects;
  while (objects.size() < sources.size()) {
    objects.push_back(executable.parent_path() / fmt::format("{}.o", objects.size()));
  }
  Outcome compiled = compile_all(sources, objects, flags);
  if (!compiled.succeeded()) return compiled;
  Outcome linked = link_once(objects, executable, flags);
  linked.output.insert(0, compiled.output);
  return linked;
}

/// Whether the files are just one program. Throws if that would not run on the simulator.
bool is_built(const Flags& flags) {
  const std::string file = values_of(flags, "").front();
  if (is_compiled(file)) return false;
  const std::string bytes = support::read_file(file);
  if (!bytes.starts_with(ELFMAG)) return false;
  if (flags.size() > 1) {
    throw std::runtime_error(file + " is built already. Its own arguments go after --");
  }
  if (bytes.find(".nv_fatbin") != std::string::npos &&
      bytes.find("warploops_find_call") == std::string::npos) {
    throw std::runtime_error(file + " was not built with nvcc-sim. See docs/your-project.md");
  }
  return true;
}

}  // namespace

bool is_compiled(const fs::path& file) {
  return file.extension() == ".o" || file.extension() == ".a" || file.extension() == ".so";
}

std::optional<fs::path> build_program(const Flags& given, const fs::path& folder) {
  if (is_built(given)) return fs::absolute(values_of(given, "").front());
  if (stops_before_objects(given) || std::ranges::any_of(given, [](const Flag& flag) {
        return flag.is_one_of({"-c", "-dc", "-dw", "-dlink", "-lib", "-shared", "-dryrun"});
      })) {
    throw std::runtime_error(
        "with these flags nvcc makes no program. For a single step of a build, use nvcc-sim: see "
        "docs/your-project.md");
  }
  Flags flags = for_simulator(given);
  std::erase_if(flags, [](const Flag& flag) {
    return flag.is_one_of({"-o", "-run", "-link", "-MD", "-MMD", "-MF", "-MT", "-MP"});
  });

  fs::path executable = folder / "program";
  Outcome outcome = compile_and_link(flags, executable);
  // A launch from a kernel compiles only so. It then stops the program if it is reached.
  if (!outcome.succeeded() &&
      outcome.output.find("requires separate compilation") != std::string::npos &&
      !has(flags, "-rdc")) {
    flags.push_back({"-rdc", "true"});
    outcome = compile_and_link(flags, executable);
  }
  fmt::print(stderr, "{}", outcome.output);
  if (!outcome.succeeded()) return std::nullopt;

  fs::permissions(executable, fs::perms::owner_exec, fs::perm_options::add);
  for (const std::string& copy : values_of(given, "-o")) {
    fs::copy_file(executable, copy, fs::copy_options::overwrite_existing);
  }
  return executable;
}

}  // namespace sim::command
