#include "sim/command/build.hpp"

#include <fmt/format.h>

#include <stdexcept>
#include <string>

#include "sim/toolchain/configured.hpp"
#include "support/text_file.hpp"

namespace sim::command {

namespace fs = std::filesystem;

bool is_host_source(const fs::path& file) {
  const fs::path extension = file.extension();
  return extension == ".cpp" || extension == ".cc" || extension == ".cxx" || extension == ".c";
}

support::Outcome compile(const fs::path& source, const fs::path& object, support::Words flags,
                         support::Output output) {
  // nvcc puts file names into shell commands, so it only gets to see one that we chose.
  const std::string included = fs::absolute(source).lexically_normal();
  if (included.find_first_of("\"\\\n") != std::string::npos) {
    throw std::runtime_error(included + ": a path with a quote or a backslash cannot be compiled");
  }
  const fs::path stand_in =
      object.string() + (is_host_source(source) ? source.extension().string() : ".cu");
  support::write_file(stand_in, fmt::format("#include \"{}\"\n", included));
  flags.insert(flags.end(), {"-I", toolchain::library_headers});
  return support::run({toolchain::compile_command(stand_in, object, flags), output});
}

support::Outcome link(const fs::path& object, const fs::path& executable, toolchain::Target target,
                      support::Output output) {
  support::Words inputs = {object};
  // With the bridge, a program is linked as for a GPU, and loads the simulator when it starts.
  if (target == toolchain::Target::simulator) inputs.emplace_back(BRIDGE);
  return support::run(
      {toolchain::link_command(inputs, executable, toolchain::Target::gpu), output});
}

}  // namespace sim::command
