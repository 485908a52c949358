#include "sim/command/build_cache.hpp"

#include <catch2/catch_test_macros.hpp>
#include <chrono>
#include <string>
#include <thread>

#include "support/temporary_folder.hpp"
#include "support/text_file.hpp"

namespace fs = std::filesystem;

namespace {

/// Builds by copying its one source.
struct Copier {
  support::TemporaryFolder folder;
  fs::path source = folder.write("source", std::string(1000, '\xff'));
  fs::path product = folder.path() / "product";
  fs::path entries = folder.path() / "cache";
  sim::command::BuildCache cache{entries, 3500};
  std::function<void()> while_building = [] {};

  /// The times of files advance in steps.
  static void let_time_pass() { std::this_thread::sleep_for(std::chrono::milliseconds(20)); }

  bool builds(const std::string& flag = "") {
    bool built = false;
    fs::remove(product);
    const support::Outcome outcome = cache.make({flag}, product, [&]() -> sim::command::BuildStep {
      built = true;
      fs::copy_file(source, product);
      while_building();
      return {{.ending = "", .output = "a warning"}, {source}, {folder.path() / "rival"}};
    });
    CHECK(outcome.output == "a warning");
    let_time_pass();
    return built;
  }
};

}  // namespace

TEST_CASE_METHOD(Copier, "the cache serves until a flag or a file changes") {
  CHECK(builds());
  CHECK_FALSE(builds());
  CHECK(support::read_file(product) == support::read_file(source));
  CHECK(builds("-O3"));

  const auto time = fs::last_write_time(source);
  folder.write("source", std::string(1000, 'x'));
  fs::last_write_time(source, time);
  CHECK(builds());
  folder.write("rival", "");
  CHECK(builds());
  CHECK_FALSE(builds());

  for (const fs::path& entry : fs::directory_iterator(entries)) fs::resize_file(entry, 100);
  CHECK(builds());
}

TEST_CASE_METHOD(Copier, "what was built while its source changed is not kept") {
  while_building = [&] {
    let_time_pass();
    folder.write("source", "new");
  };
  CHECK(builds());
  CHECK(builds());
}

TEST_CASE_METHOD(Copier, "a full cache drops what was used longest ago") {
  CHECK(builds("a"));
  CHECK(builds("b"));
  CHECK_FALSE(builds("a"));
  CHECK(builds("c"));
  CHECK_FALSE(builds("a"));
  CHECK(builds("b"));
}
