#include "support/text_file.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <csignal>

#include "support/temporary_folder.hpp"

namespace fs = std::filesystem;
using Catch::Matchers::ContainsSubstring;
using namespace support;

TEST_CASE("a file is written and read back byte for byte") {
  const TemporaryFolder folder;
  const fs::path file = folder.path() / "a file";
  check_writable(file);
  CHECK(fs::is_empty(folder.path()));
  for (const std::string& text : {std::string(200'000, '\0') + "\r\n", std::string()}) {
    write_file(file, text);
    CHECK(read_file(file) == text);
  }
}

TEST_CASE("a write that fails half-way leaves the old file and nothing else") {
  const TemporaryFolder folder;
  const fs::path file = folder.write("kept", "old");
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tight{1000, usual.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  std::string message;
  try {
    write_file(file, std::string(100'000, 'x'));
  } catch (const std::runtime_error& error) {
    message = error.what();
  }
  setrlimit(RLIMIT_FSIZE, &usual);
  CHECK_THAT(message, ContainsSubstring("kept: cannot write"));
  CHECK(read_file(file) == "old");
  CHECK(std::distance(fs::directory_iterator(folder.path()), {}) == 1);
}

TEST_CASE("a link stays a link, and its target keeps its permissions") {
  const TemporaryFolder folder;
  const fs::path link = folder.path() / "link";
  const fs::path target = folder.path() / "target";
  fs::create_symlink("target", link);
  write_file(link, "made");
  fs::permissions(target, fs::perms::owner_all);
  write_file(link, "replaced");
  CHECK(fs::is_symlink(link));
  CHECK(read_file(target) == "replaced");
  CHECK(fs::status(target).permissions() == fs::perms::owner_all);
}

TEST_CASE("an open descriptor is continued, not replaced") {
  const TemporaryFolder folder;
  const fs::path log = folder.write("log", "before ");
  const int descriptor = open(log.c_str(), O_WRONLY | O_APPEND);
  write_file("/dev/fd/" + std::to_string(descriptor), "after");
  close(descriptor);
  CHECK(read_file(log) == "before after");
}

TEST_CASE("what cannot be read or written is named, with the cause") {
  const TemporaryFolder folder;
  const fs::path& here = folder.path();
  fs::create_symlink("loop", here / "loop");
  CHECK_THROWS_WITH(read_file(here / "none"), ContainsSubstring("none: cannot read: No such"));
  CHECK_THROWS_WITH(read_file(here), ContainsSubstring("Is a directory"));
  CHECK_THROWS_WITH(check_writable(here), ContainsSubstring("Is a directory"));
  CHECK_THROWS_WITH(check_writable(here / "none/out"), ContainsSubstring("No such"));
  CHECK_THROWS_WITH(check_writable(folder.write("f", "") / "out"), ContainsSubstring("Not a dir"));
  CHECK_THROWS_WITH(check_writable(here / "loop"), ContainsSubstring("symbolic links"));
  CHECK_THROWS(check_writable(""));
  CHECK_THROWS_WITH(write_file("/dev/full", "x"), ContainsSubstring("No space left"));
}
