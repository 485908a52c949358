// `./course try`, run the way a learner runs it.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <regex>

#include "support/process.hpp"
#include "support/temporary_folder.hpp"
#include "support/text_file.hpp"

using Catch::Matchers::ContainsSubstring;

namespace {

/// A learner's work folder, with a space in its name.
struct Learner : support::TemporaryFolder {
  std::string printed;

  int run(const std::string& chapter, support::Words words) {
    words.insert(words.begin(), CHAPTER_FOLDER "/try_" + chapter);
    const support::Outcome outcome = support::run(
        {words, support::Output::captured, {"WARPLOOPS_WORK=" + (path() / "my work").string()}});
    printed = outcome.output;
    UNSCOPED_INFO(printed);
    return outcome.exit_code;
  }

  std::string read(const std::string& name) const {
    return support::read_file(path() / "my work" / name);
  }

  void edit(const std::string& name, const std::string& old_text,
            const std::string& new_text) const {
    std::string text = read(name);
    REQUIRE_THAT(text, ContainsSubstring(old_text));
    write("my work/" + name, text.replace(text.find(old_text), old_text.size(), new_text));
  }

  bool shows(const char* pattern) const { return std::regex_search(printed, std::regex(pattern)); }
};

const std::string chapter_04 = "04_warp_shuffle";

}  // namespace

TEST_CASE_METHOD(Learner, "it lists the steps, and says why one cannot be had") {
  CHECK(run(chapter_04, {}) == 0);
  CHECK(shows(R"(8_lanes_per_row +chapters/04_warp_shuffle/lanes_per_row.cuh\n)"));
  CHECK(shows("no_barrier +flawed"));
  CHECK(run(chapter_04, {"../warp_shuffle"}) == 2);
  CHECK(shows("there is no step .*\n +block_tree"));
  CHECK(run("07_wavefront", {"align_score"}) == 2);
  CHECK(shows("only calls a library"));
  CHECK(run("07_wavefront", {"tiles", "--size=2000000000"}) == 2);
  CHECK(shows("past this problem's limit"));
  CHECK_FALSE(std::filesystem::exists(path() / "my work"));
}

TEST_CASE_METHOD(Learner, "the learner's copy is judged beside the original, and never replaced") {
  const std::string file = chapter_04 + "/warp_shuffle.cu";
  REQUIRE(run(chapter_04, {"warp_shuffle"}) == 0);
  CHECK(shows("original +ok .*\n +yours +ok "));

  edit(file, "distance = 16", "distance = 8");
  const std::string edited = read(file);
  CHECK(run(chapter_04, {"warp_shuffle"}) == 1);
  CHECK(shows("original +ok .*\n +yours +WRONG +row [0-9]+: expected"));
  CHECK(read(file) == edited);

  edit(file, "int main(int argc, char** argv) try {",
       "int main(int argc, char** argv) try { return 0;");
  CHECK(run(chapter_04, {"warp_shuffle"}) == 1);
  CHECK(shows("before it gave a verdict"));

  edit(file, "distance = 8", "distance = eight");
  CHECK(run(chapter_04, {"warp_shuffle"}) == 2);
  CHECK(shows(R"(warp_shuffle.cu\([0-9]+\): error)"));
}

TEST_CASE_METHOD(Learner, "a copy's input and check catch the usual slips") {
  struct Slip {
    std::string chapter, step, old_text, new_text;
  };
  const std::vector<Slip> slips = {
      {chapter_04, "warp_shuffle", " || (b.score == a.score && earlier)", " && (earlier || true)"},
      {chapter_04, "warp_tree", "i += 32", "i ^= 1, best[row].position = i"},
      {chapter_04, "by_shuffle", "  best[row] = mine;\n", ""},
      {"08_even_split", "even_atomics", "while (i == offsets[row + 1]) ++row;", "++row;"},
      {"07_wavefront", "tiles", "larger(up - 4, larger(left - 4, larger(paired, 0)))",
       "larger(paired, 0)"},
      {"07_wavefront", "tiles", "min(tile_size, columns - first_column)", "tile_size"}};
  for (const auto& [chapter, step, old_text, new_text] : slips) {
    const std::string file = chapter + "/" + step + ".cu";
    REQUIRE(run(chapter, {step, "--device=sim"}) == 0);
    edit(file, old_text, new_text);
    CHECK(run(chapter, {step, "--device=sim"}) == 1);
    std::filesystem::remove(path() / "my work" / file);
  }
}

TEST_CASE_METHOD(Learner, "a flawed step's copy shows its flaw, until it is mended") {
  CHECK(run(chapter_04, {"no_barrier"}) == 1);
  CHECK(shows("original +exposed .*\n +yours +WRONG +[a-z-]+ at no_barrier.cu:[0-9]+"));

  const std::string load = "  const float theirs";
  edit(chapter_04 + "/no_barrier.cu", load,
       "  __syncwarp();\n  if (row == 0) printf(\"mended\\n\");\n" + load);
  CHECK(run(chapter_04, {"no_barrier"}) == 0);
  CHECK(shows("\nmended\n"));
  CHECK(shows("original +exposed .*\n +yours +ok "));
}
