#include "sim/command/program.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <memory>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "formats/text_file.hpp"
#include "sim/command/child.hpp"
#include "sim/command/journal.hpp"
#include "sim/explain/source.hpp"
#include "toolchain.hpp"

namespace sim::command {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

/// Builds `folder/program`. The compilers' messages go straight to the user.
bool build(const Program& program, const fs::path& folder) {
  // nvcc puts file names into shell commands, so it only gets to see one that we chose.
  const std::string source = fs::absolute(program.source).lexically_normal();
  if (source.find_first_of("\"\\\n") != std::string::npos) {
    throw std::runtime_error(source + ": a path with a quote or a backslash cannot be compiled");
  }
  formats::write_file(folder / "program.cu", fmt::format("#include \"{}\"\n", source));
  const std::string object = folder / "program.o";
  const Words compile =
      compile_command + program.nvcc_flags +
      Words{"-arch", program.architecture, "-c", folder / "program.cu", "-o", object};
  Words link = link_command + Words{"-o", folder / "program"};
  link.insert(link.begin() + 1, object);
  return Child(compile).wait().exit_code == 0 && Child(link).wait().exit_code == 0;
}

void read_journal(int descriptor, Profile& profile) {
  std::string pending;
  std::array<char, 1 << 16> piece{};
  for (ssize_t size = 0; (size = read(descriptor, piece.data(), piece.size())) > 0;) {
    for (const char byte : std::string_view(piece.data(), size)) {
      pending += byte;
      if (byte == '\n') replay(std::exchange(pending, {}), profile);
    }
  }
}

Outcome run(const Words& command, const Options& options, Profile& profile) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw std::system_error(errno, std::generic_category(), "pipe");
  fcntl(ends[0], F_SETFD, FD_CLOEXEC);
  setenv(assignment_variable, to_text({ends[1], options}).c_str(), 1);
  const Child child(command);
  close(ends[1]);
  read_journal(ends[0], profile);
  close(ends[0]);
  return child.wait();
}

/// Host code has no line table here. The first line that names the call will have to do.
void place_unsupported_call(Stop& stop, const fs::path& source) {
  const std::size_t name_begin = stop.message.find("cuda");
  if (stop.kind != StopKind::unsupported || stop.source.line != 0) return;
  if (name_begin == std::string::npos) return;
  const std::string name =
      stop.message.substr(name_begin, stop.message.find_first_of(" _:", name_begin) - name_begin);
  const std::vector<std::string> lines = source_lines(source);
  for (std::uint32_t i = 0; i < lines.size() && stop.source.line == 0; ++i) {
    if (lines[i].find(name) < lines[i].find("//")) stop.source = {fs::absolute(source), i + 1};
  }
}

}  // namespace

Outcome build_and_run(const Program& program, const Options& options, Profile& profile) {
  std::string name = fs::temp_directory_path() / "warploops-sim-XXXXXX";
  const auto remove = [](const char* path) { fs::remove_all(path); };
  const std::unique_ptr<char, decltype(remove)> made(mkdtemp(name.data()));
  if (!made) throw std::system_error(errno, std::generic_category(), name);
  const fs::path folder = name;
  if (!build(program, folder)) return {trouble, "did not build"};
  const Outcome outcome = run(Words{folder / "program"} + program.arguments, options, profile);
  place_unsupported_call(profile.stop, program.source);
  return outcome;
}

}  // namespace sim::command
