#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "harness/trial.hpp"

namespace harness {

/// A chapter's command line. docs/running.md describes each flag.
struct Options {
  std::string device = "auto";

  std::vector<std::string> shapes;
  std::vector<std::string> scores;
  std::optional<int> size;
  std::uint32_t seed = 1;
  bool sweep = false;
 bool as_recorded = false;  ///< Not a flag: asks for the sizes that an H100 gets.
  std::vector<std::filesystem::path> inputs;
  std::filesystem::path output;

  bool lane_map = false;
  std::filesystem::path lane_map_svg;
  bool annotate = false;
  bool reverse_blocks = false;
  bool no_checks = false;

  // Google Benchmark's flags that the harness acts on itself. Left to the library, they would see
  // names with "/iterations:1/manual_time" added, and empty the output file before the run.
  std::string filter;
  bool list = false;
  std::string format = "console";
  std::filesystem::path report;
  std::string report_format = "json";
  gpu::Repeats repeats;

  bool asks_for_rows() const { return !inputs.empty() || !shapes.empty(); }
};

/// Reads the command line, and hands Google Benchmark its share. Exits after --help or a mistake.
Options parse_options(int argc, char** argv, const std::string& title);

}  // namespace harness
