#include "sim/toolchain/commands.hpp"

#include <algorithm>
#include <iterator>
#include <string>

#include "sim/toolchain/configured.hpp"

namespace toolchain {

using support::Words;

Words compile_command(const std::filesystem::path& source, const std::filesystem::path& object,
                      const Words& flags) {
  Words words = {nvcc, "-ccbin", host_compiler, "-Wno-deprecated-gpu-targets"};
  const auto names_standard = [](const std::string& flag) { return flag.starts_with("-std"); };
  if (std::ranges::none_of(flags, names_standard)) words.emplace_back("-std=c++20");
  words.insert(words.end(), {"-O2", "--extended-lambda", "--expt-relaxed-constexpr"});
  // The simulator reads the PTX inside the executable, and names source lines in its reports.
  words.insert(words.end(), {"--no-compress", "-lineinfo", host_lines_flag});
  words.insert(words.end(), flags.begin(), flags.end());
  words.insert(words.end(), {"-c", source, "-o", object});
  return words;
}

Words link_command(const Words& inputs, const std::filesystem::path& executable, Target target) {
  Words words = {linker, "-o", executable, "-Wl,--start-group"};
  words.insert(words.end(), inputs.begin(), inputs.end());
  if (target == Target::simulator) {
    words.insert(words.end(), std::begin(simulator_libraries), std::end(simulator_libraries));
    words.push_back(std::string("-Wl,@") + wrap_options);
  }
  words.insert(words.end(), {"-Wl,--end-group", cuda_runtime, fmt_library, "-Xlinker", "-rpath",
                             "-Xlinker", fmt_folder, "-pthread", "-ldl", "-lrt"});
  return words;
}

}  // namespace toolchain
