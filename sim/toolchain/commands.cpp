#include "sim/toolchain/commands.hpp"

#include <algorithm>
#include <iterator>
#include <string>

#include "sim/toolchain/configured.hpp"
#include "sim/toolchain/simulator_flags.hpp"

namespace toolchain {

using support::Words;

Words compile_command(const std::filesystem::path& source, const std::filesystem::path& object,
                      const Words& flags) {
  Words words = {nvcc, "-Wno-deprecated-gpu-targets", "--extended-lambda",
                 "--expt-relaxed-constexpr"};
  const Flags given = parse_flags(flags);
  if (!has(given, "-ccbin")) words.insert(words.end(), {"-ccbin", host_compiler});
  if (!has(given, "-std")) words.emplace_back("-std=c++20");
  if (!has(given, "-O")) words.emplace_back("-O2");
  std::ranges::copy(words_of(flags_for_reports(given)), std::back_inserter(words));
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
