#pragma once

#include <fmt/format.h>

#include <string>

#include "support/process.hpp"
#include "support/temporary_folder.hpp"
#include "support/text_file.hpp"

/// Runs shell commands in a folder of its own, which also holds the cache of programs.
struct Terminal {
  support::TemporaryFolder folder;
  std::string out;
  std::string errors;

  int run(const std::string& command) {
    const std::string line =
        fmt::format("cd '{}' && ({}) >out 2>errors", folder.path().c_str(), command);
    const std::string cache = "WARPLOOPS_PROGRAM_CACHE=" + (folder.path() / "cache").string();
    const int status =
        support::run({.words = {"sh", "-c", line}, .environment = {cache}}).exit_code;
    out = support::read_file(folder.path() / "out");
    errors = support::read_file(folder.path() / "errors");
    return status;
  }
};
