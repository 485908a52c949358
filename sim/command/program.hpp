#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sim/command/report_json.hpp"
#include "sim/device.hpp"

namespace sim::command {

/// The exit status when the program could not be run at all.
constexpr int trouble = 2;

/// A CUDA program, and how to build and run it.
struct Program {
  std::filesystem::path source;
  std::string architecture = "sm_90";
  std::vector<std::string> nvcc_flags;
  std::vector<std::string> arguments;
};

/// Builds the program in a temporary folder, runs it on the simulator, and fills `profile`.
Outcome build_and_run(const Program& program, const Options& options, Profile& profile);

}  // namespace sim::command
