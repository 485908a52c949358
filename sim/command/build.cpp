#include "sim/command/build.hpp"

#include <fmt/format.h>

#include <stdexcept>
#include <string>

#include "sim/toolchain/configured.hpp"
#include "support/text_file.hpp"

namespace sim::command {

namespace fs = std::filesystem;

support::Outcome compile(const fs::path& source, const fs::path& object, support::Words flags,
                         support::Output output) {
  // nvcc puts file names into shell commands, so it only gets to see one that we chose.
  const std::string included = fs::absolute(source).lexically_normal();
  if (included.find_first_of("\"\\\n") != std::string::npos) {
    throw std::runtime_error(included + ": a path with a quote or a backslash cannot be compiled");
  }
  const fs::path stand_in = object.string() + ".cu";
  support::write_file(stand_in, fmt::format("#include \"{}\"\n", included));
  flags.insert(flags.begin(), {"-I", toolchain::library_headers});
  return support::run({toolchain::compile_command(stand_in, object, flags), output});
}

support::Outcome link(const fs::path& object, const fs::path& executable, toolchain::Target target,
                      support::Output output) {
  support::Words inputs = {object};
  if (target == toolchain::Target::simulator) {
    inputs.insert(inputs.end(), {JOURNAL_WRITER, JOURNAL_LIBRARY, HOST_LINES, LIBDW, "-Xlinker",
                                 "-rpath", "-Xlinker", LIBDW_FOLDER});
  }
  return support::run({toolchain::link_command(inputs, executable, target), output});
}

}  // namespace sim::command
