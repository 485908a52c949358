// nvcc-sim takes nvcc's place in a project's own build. What it builds runs on the simulator.

#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <filesystem>

#include "sim/toolchain/configured.hpp"
#include "sim/toolchain/simulator_flags.hpp"
#include "support/process.hpp"
#include "support/temporary_folder.hpp"

namespace {

namespace fs = std::filesystem;
using support::Words;
using toolchain::Flags;
using toolchain::has;
using toolchain::values_of;

int run_nvcc(Flags flags) {
  // nvcc takes the machine's compiler, as the rest of the project does. There may be none.
  if (!has(flags, "-ccbin") && std::getenv("NVCC_CCBIN") == nullptr &&
      !support::run({{"gcc", "--version"}, support::Output::captured}).succeeded()) {
    flags.push_back({"-ccbin", toolchain::host_compiler});
  }
  flags.insert(flags.begin(), {"", toolchain::nvcc});
  return support::run({words_of(flags)}).exit_code;
}

/// The files that `nvcc -c` writes.
Words objects_of(const Flags& flags) {
  if (has(flags, "-o")) return {values_of(flags, "-o").back()};
  const fs::path folder = has(flags, "-odir") ? values_of(flags, "-odir").back() : ".";
  Words objects;
  for (const fs::path source : values_of(flags, ""))
    objects.push_back(folder / source.stem() += ".o");
  return objects;
}

/// Makes the bridge part of the object, since another program may do the linking.
int merge_bridge(const fs::path& object) {
  if (!fs::is_regular_file(object)) return 0;  // As after `-o /dev/null`.
  const support::TemporaryFolder folder(fs::absolute(object).parent_path());
  const fs::path alone = folder.path() / "alone.o";
  fs::rename(object, alone);
  return support::run({{toolchain::object_linker, "-r", alone, BRIDGE, "-o", object}}).exit_code;
}

int build(const Flags& given) {
  const bool has_inputs = has(given, "") || has(given, "-optf");
  if (!has_inputs || stops_before_objects(given)) return run_nvcc(given);

  // Ours come first, so that a -g of the project's counts for more than our -g1.
  Flags flags = toolchain::flags_for_reports(given);
  const bool compiles_only = has(given, "-c") || has(given, "-dc") || has(given, "-dw");
  if (!compiles_only && !has(given, "-dlink")) flags.push_back({"", BRIDGE});
  std::ranges::copy(for_simulator(given), std::back_inserter(flags));

  int status = run_nvcc(flags);
  if (!compiles_only || has(given, "-dryrun")) return status;
  for (const std::string& object : objects_of(given)) {
    if (status == 0) status = merge_bridge(object);
  }
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    support::pass_signals_to_children();
    return build(toolchain::parse_flags({argv + 1, argv + argc}));
  } catch (const std::exception& error) {
    fmt::print(stderr, "nvcc-sim: {}\n", error.what());
    return 1;
  }
}
