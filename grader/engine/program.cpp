#include "grader/engine/program.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <string>
#include <vector>

#include "formats/text_file.hpp"
#include "grader/engine/mark.hpp"
#include "grader/sandbox/system.hpp"
#include "grader/toolchain.hpp"

namespace marking {
namespace {

using Arguments = std::vector<std::string>;

constexpr sandbox::Limits compiler_limits = {.cpu_seconds = 30};
constexpr sandbox::Limits simulator_limits = {.cpu_seconds = 3, .memory_bytes = 256 << 20};
constexpr sandbox::Limits gpu_limits = {.cpu_seconds = 60, .wall_seconds = 60};
constexpr timeval longest_silence = {.tv_sec = 15, .tv_usec = 0};

std::string type_of(const Argument& argument) {
  std::string element = argument.is_float ? "float" : "int";
  if (argument.role == Argument::Role::number) return element;
  return (argument.role == Argument::Role::input ? "const " : "") + element + "*";
}

/// What follows the submission: a `main` that leads to its `solve`.
std::string main_for(const Case& example, Target target) {
  std::vector<std::string> parameters;
  std::vector<std::string> arguments;
  for (const Argument& argument : example.arguments) {
    parameters.push_back(type_of(argument) + " " + argument.name);
    arguments.push_back(fmt::format("word<{}>(words + {})", type_of(argument), arguments.size()));
  }
  return fmt::format(R"(

#line 1 "the check"
void (*const required_signature)({0}) = solve;
namespace marking {{
int {2}(void (*)(const unsigned long*));
template <class T> T word(const unsigned long* from) {{
  T value;
  __builtin_memcpy(&value, from, sizeof value);
  return value;
}}
void call_solve(const unsigned long* words) {{ required_signature({1}); }}
}}
int main() {{ return marking::{2}(marking::call_solve); }}
)",
                     fmt::join(parameters, ", "), fmt::join(arguments, ", "),
                     target == Target::gpu ? "run_on_gpu" : "run_on_simulator");
}

Arguments compile_command(Target target) {
  return {toolchain::nvcc,
          "-ccbin",
          toolchain::host_compiler,
          "-std=c++20",
          "-lineinfo",
          "--no-compress",
          "-Wno-deprecated-gpu-targets",
          target == Target::gpu ? "-arch=native" : "-gencode=arch=compute_75,code=compute_75",
          "-c",
          std::string(source_name)};
}

Arguments link_command(Target target) {
  Arguments command = {toolchain::linker, "-s", "-o", "lab", "lab.o"};
  if (target == Target::gpu) {
    for (const char* library : toolchain::gpu_libraries) command.emplace_back(library);
  } else {
    for (const char* library : toolchain::simulator_libraries) command.emplace_back(library);
    command.push_back(std::string("-Wl,@") + toolchain::wrap_options);
  }
  command.insert(command.end(),
                 {toolchain::cuda_runtime, toolchain::fmt_library, "-Xlinker", "-rpath", "-Xlinker",
                  toolchain::fmt_folder, "-lrt", "-lpthread", "-ldl"});
  return command;
}

}  // namespace

std::vector<std::filesystem::path> readable_files() {
  std::vector<std::filesystem::path> files =
      sandbox::compiler_files(toolchain::nvcc, toolchain::host_compiler);
  if (std::string_view(toolchain::linker) != toolchain::host_compiler) {
    std::ranges::copy(sandbox::compiler_files(toolchain::nvcc, toolchain::linker),
                      std::back_inserter(files));
  }
  for (const char* library : toolchain::simulator_libraries) files.emplace_back(library);
  files.insert(files.end(), {toolchain::wrap_options, toolchain::cuda_runtime,
                             toolchain::fmt_library, toolchain::fmt_at_run_time});
  return files;
}

sandbox::Result compile(std::string_view source, const Case& example, Target target,
                        const sandbox::Sandbox& sandbox, const sandbox::Folder& folder) {
  formats::write_file(folder.path() / source_name, std::string(source) + main_for(example, target));
  const auto role = target == Target::gpu ? sandbox::Role::unconfined : sandbox::Role::compiler;
  sandbox::Result compiled = sandbox.run(folder, {compile_command(target), role, compiler_limits});
  if (!compiled.succeeded()) return compiled;
  return sandbox.run(folder, {link_command(target), role, compiler_limits});
}

/// Our end goes to a Channel. The program's end is closed here once it has its own copy.
struct Program::SocketPair {
  SocketPair() {
    sandbox::must(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "make sockets");
  }
  SocketPair(const SocketPair&) = delete;
  SocketPair& operator=(const SocketPair&) = delete;
  ~SocketPair() { close(ends[1]); }

  std::array<int, 2> ends{};
};

Program::Program(Target target, const sandbox::Sandbox& sandbox, const sandbox::Folder& folder,
                 std::size_t max_bytes)
    : Program(SocketPair(), target, sandbox, folder, max_bytes) {}

Program::Program(const SocketPair& sockets, Target target, const sandbox::Sandbox& sandbox,
                 const sandbox::Folder& folder, std::size_t max_bytes)
    : channel_(sockets.ends[0], max_bytes),
      process_(sandbox.start(
          folder,
          {.arguments = {"./lab"},
           .role = target == Target::gpu ? sandbox::Role::unconfined : sandbox::Role::program,
           .limits = target == Target::gpu ? gpu_limits : simulator_limits,
           .descriptors = {sockets.ends[1]}})) {
  if (target == Target::gpu) return;
  // A program that sleeps uses no processor time, and would wait out the whole wall-clock limit.
  for (const int direction : {SO_RCVTIMEO, SO_SNDTIMEO}) {
    setsockopt(sockets.ends[0], SOL_SOCKET, direction, &longest_silence, sizeof longest_silence);
  }
}

sandbox::Result Program::wait(const ChannelClosed& closed) {
  if (closed.timed_out) {
    sandbox::Result result = process_.stop();
    result.ending = sandbox::Ending::out_of_time;
    return result;
  }
  channel_.close();
  return process_.wait();
}

}  // namespace marking
