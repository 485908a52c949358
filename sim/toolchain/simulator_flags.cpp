#include "sim/toolchain/simulator_flags.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <string>

#include "sim/toolchain/configured.hpp"
#include "support/text.hpp"

namespace toolchain {
namespace {

constexpr int h100 = 90;

/// Of those that are named, the one that an H100 would run: the newest up to its own. Failing
/// that, the oldest. `native` and `all` name none.
std::string one_architecture(const Flags& flags) {
  std::map<long, std::string> named;
  for (const Flag& flag : flags) {
    if (!flag.is_one_of({"-arch", "-gencode"})) continue;
    // `sm_80`, or `arch=compute_80,code=sm_86`: what counts is the PTX, here that of 80.
    const std::string text = flag.value.value_or("");
    const std::size_t underscore =
        text.find('_', text.starts_with("code=") ? text.find("arch=") : 0);
    if (underscore == std::string::npos) continue;
    const std::size_t end = text.find_first_not_of("0123456789af", underscore + 1);
    const std::string version = text.substr(0, end).substr(underscore + 1);
    named[std::strtol(version.c_str(), nullptr, 10)] = version;
  }
  if (named.empty()) return "sm_" + std::to_string(h100);
  const auto newer = named.upper_bound(h100);
  return "sm_" + (newer == named.begin() ? newer : std::prev(newer))->second;
}

/// The bridge stands in for these, so they need not even be installed.
bool is_nvidias_library(const Flag& flag) {
  if (flag.name != "-l") return false;
  std::string name = flag.value.value_or("");
  name = name.substr(0, name.find("_static"));
  const support::Words libraries = support::split(vendor_libraries, ';');
  return name == "cudart" || std::ranges::find(libraries, name) != libraries.end();
}

}  // namespace

Flags flags_for_reports(const Flags& given) {
  const bool is_clang = std::ranges::any_of(
      values_of(given, "-ccbin"),
      [](const std::string& path) { return path.find("clang") != std::string::npos; });
  // Some of the host's flags are known only to GCC.
  return {{"--no-compress"}, {"-lineinfo"}, {is_clang ? "-Xcompiler=-g1" : host_lines_flag}};
}

Flags for_simulator(Flags flags) {
  const std::string architecture = one_architecture(flags);
  std::erase_if(flags, [](const Flag& flag) {
    // -G is for a debugger: it would make the counts those of code that was never optimised.
    return flag.is_one_of({"-arch", "-code", "-gencode", "-G", "-dopt", "-dlto", "-lto",
                           "-gen-opt-lto", "-compress-mode", "-Xfatbin", "-cudart"}) ||
           is_nvidias_library(flag);
  });
  flags.push_back({"-arch", architecture});
  return flags;
}

}  // namespace toolchain
