#include "sim/toolchain/flags.hpp"

#include <algorithm>
#include <span>
#include <stdexcept>

#include "support/text.hpp"

namespace toolchain {
namespace {

struct Spelling {
  std::string_view name;
  std::string_view long_name;
};

// clang-format off
/// The flags of `nvcc --help` that have a value.
constexpr Spelling with_value[] = {
    {"-o", "--output-file"}, {"-odir", "--output-directory"}, {"-x", "--x"}, {"-std", "--std"},
    {"-I", "--include-path"}, {"-isystem", "--system-include"}, {"-include", "--pre-include"},
    {"-D", "--define-macro"}, {"-U", "--undefine-macro"}, {"-O", "--optimize"},
    {"-l", "--library"}, {"-L", "--library-path"}, {"-cudart", "--cudart"},
    {"-cudadevrt", "--cudadevrt"}, {"-ccbin", "--compiler-bindir"}, {"-arbin", "--archiver-binary"},
    {"-arch", "--gpu-architecture"}, {"-code", "--gpu-code"}, {"-gencode", "--generate-code"},
    {"-rdc", "--relocatable-device-code"}, {"-default-stream", "--default-stream"},
    {"-Xcompiler", "--compiler-options"}, {"-Xlinker", "--linker-options"},
    {"-Xptxas", "--ptxas-options"}, {"-Xnvlink", "--nvlink-options"},
    {"-Xarchive", "--archive-options"}, {"-Xfatbin", "--fatbin-options"},
    {"-Xcudafe", "--cudafe-options"}, {"-Xcicc", "--cicc-options"}, {"-optf", "--options-file"},
    {"-MF", "--dependency-output"}, {"-MT", "--dependency-target-name"},
    {"-maxrregcount", "--maxrregcount"}, {"-ftz", "--ftz"}, {"-fmad", "--fmad"},
    {"-prec-div", "--prec-div"}, {"-prec-sqrt", "--prec-sqrt"}, {"-dopt", "--dopt"},
    {"-Ofc", "--Ofast-compile"}, {"-opt-info", "--optimization-info"}, {"-m", "--machine"},
    {"-t", "--threads"}, {"-split-compile", "--split-compile"}, {"-e", "--entries"},
    {"-split-compile-extended", "--split-compile-extended"}, {"-Werror", "--Werror"},
    {"-diag-error", "--diag-error"}, {"-diag-suppress", "--diag-suppress"},
    {"-diag-warn", "--diag-warn"}, {"-brief-diag", "--brief-diagnostics"},
    {"-ftemplate-depth", "--ftemplate-depth"}, {"-keep-dir", "--keep-dir"}, {"-time", "--time"},
    {"-ftemplate-backtrace-limit", "--ftemplate-backtrace-limit"}, {"-run-args", "--run-args"},
    {"-ldir", "--libdevice-directory"}, {"-target-dir", "--target-directory"},
    {"-compress-mode", "--compress-mode"}, {"-frandom-seed", "--frandom-seed"},
    {"-jtd", "--jump-table-density"}, {"-hls", "--host-linker-script"},
    {"-static-global-template-stub", "--static-global-template-stub"},
    {"-device-entity-has-hidden-visibility", "--device-entity-has-hidden-visibility"},
    {"-device-stack-protector", "--device-stack-protector"}};

/// Of those that have none, the ones that are looked for, or that begin like `-lNAME`.
constexpr Spelling without_value[] = {
    {"-c", "--compile"}, {"-dc", "--device-c"}, {"-dw", "--device-w"}, {"-dlink", "--device-link"},
    {"-link", "--link"}, {"-lib", "--lib"}, {"-run", "--run"}, {"-shared", "--shared"},
    {"-E", "--preprocess"}, {"-cuda", "--cuda"}, {"-ptx", "--ptx"}, {"-cubin", "--cubin"},
    {"-fatbin", "--fatbin"}, {"-optix-ir", "--optix-ir"}, {"-ltoir", "--ltoir"},
    {"-M", "--generate-dependencies"}, {"-MM", "--generate-nonsystem-dependencies"},
    {"-MD", "--generate-dependencies-with-compile"}, {"-MP", "--generate-dependency-targets"},
    {"-MMD", "--generate-nonsystem-dependencies-with-compile"}, {"-dryrun", "--dryrun"},
    {"-G", "--device-debug"}, {"-lineinfo", "--generate-line-info"},
    {"-dlto", "--dlink-time-opt"}, {"-lto", "--lto"}, {"-gen-opt-lto", "--gen-opt-lto"}};
// clang-format on

/// The short name, or an empty one.
std::string name_in(std::span<const Spelling> spellings, std::string_view word) {
  for (const auto& [name, long_name] : spellings) {
    if (word == name || word == long_name) return std::string(name);
  }
  return {};
}

Flag parse_word(const std::string& word) {
  if (!word.starts_with('-')) return {"", word};
  if (const std::string name = name_in(without_value, word); !name.empty()) return {name};
  const std::size_t equals = word.find('=');
  if (const std::string name = name_in(with_value, word.substr(0, equals)); !name.empty()) {
    return {name, word.substr(equals + 1)};
  }
  const Flag joined = {word.substr(0, 2), word.substr(std::min<std::size_t>(2, word.size()))};
  return joined.is_one_of({"-I", "-D", "-U", "-l", "-L", "-O"}) ? joined : Flag{word};
}

}  // namespace

bool Flag::is_one_of(std::initializer_list<std::string_view> names) const {
  return std::ranges::find(names, name) != names.end();
}

bool takes_next_word(std::string_view word) { return !name_in(with_value, word).empty(); }

Flags parse_flags(const support::Words& words) {
  Flags flags;
  for (auto word = words.begin(); word != words.end(); ++word) {
    Flag flag = parse_word(*word);
    if (takes_next_word(*word)) {
      if (word + 1 == words.end()) throw std::invalid_argument(*word + " needs a value");
      flag.value = *++word;
    }
    if (flag.is_one_of({"-I", "-isystem", "-include", "-L", "-l"})) {
      for (const std::string& item : support::split(flag.value.value_or(""), ',')) {
        flags.push_back({flag.name, item});
      }
    } else {
      flags.push_back(flag);
    }
  }
  return flags;
}

support::Words words_of(const Flags& flags) {
  support::Words words;
  for (const auto& [name, value] : flags) {
    if (!name.empty()) words.push_back(name);
    if (value) words.push_back(*value);
  }
  return words;
}

bool has(const Flags& flags, std::string_view name) {
  return std::ranges::find(flags, name, &Flag::name) != flags.end();
}

support::Words values_of(const Flags& flags, std::string_view name) {
  support::Words values;
  for (const Flag& flag : flags) {
    if (flag.name == name && flag.value) values.push_back(*flag.value);
  }
  return values;
}

bool stops_before_objects(const Flags& flags) {
  return std::ranges::any_of(flags, [](const Flag& flag) {
    return flag.is_one_of(
        {"-E", "-M", "-MM", "-cuda", "-ptx", "-cubin", "-fatbin", "-optix-ir", "-ltoir"});
  });
}

}  // namespace toolchain
