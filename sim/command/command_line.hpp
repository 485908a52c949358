#pragma once

/// \file
/// The words after `./course sim` are meant for three readers: the command, nvcc and the program.

#include <CLI/CLI.hpp>

#include "sim/toolchain/flags.hpp"

namespace sim::command {

struct CommandLine {
  toolchain::Flags build;    ///< The files, and nvcc's flags.
  support::Words arguments;  ///< The program's own.
};

constexpr const char* files_and_flags_help =
    "FILE... are .cu, .cpp, .c, .o and .a files, or one program that nvcc-sim built.\n"
    "Any other flag is nvcc's: -I, -D, -O, -std, -arch, -l, -L, -Xcompiler, -rdc=true and so on.\n"
    "The program's own arguments come last, after --.";

/// Has `app` parse its own options, and returns the rest. Throws if a file is missing.
CommandLine parse_command_line(CLI::App& app, const support::Words& words);

}  // namespace sim::command
