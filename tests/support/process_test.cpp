#include "support/process.hpp"

#include <catch2/catch_test_macros.hpp>
#include <csignal>
#include <filesystem>

using namespace support;

TEST_CASE("a child's output is captured whole, with how it ended") {
  const Outcome outcome = run({.words = {"sh", "-c", "echo $HOME; seq 100000 >&2; exit 3"},
                               .output = Output::captured,
                               .environment = {"HOME=elsewhere"}});
  CHECK(outcome.exit_code == 3);
  CHECK(outcome.ending == "exited with status 3");
  CHECK(outcome.output.starts_with("elsewhere\n1\n"));
  CHECK(outcome.output.ends_with("\n100000\n"));
}

TEST_CASE("a program that is not there is named") {
  const Outcome outcome = run({{"/no/such/program"}, Output::captured});
  CHECK(outcome.exit_code == 127);
  CHECK(outcome.output.starts_with("/no/such/program: "));
}

TEST_CASE("a signal can be passed on to every child") {
  pass_signals_to_children();
  Child first({{"sleep", "60"}});
  Child second({{"sleep", "60"}});
  std::raise(SIGTERM);
  CHECK(first.wait().exit_code == 128 + SIGTERM);
  CHECK(second.wait().ending == "was killed (Terminated)");
}

TEST_CASE("a temporary folder goes with all that is in it") {
  const std::filesystem::path file = TemporaryFolder().write("deep/file", "text");
  CHECK_FALSE(exists(file.parent_path().parent_path()));
}
