#include <fmt/format.h>
#include <fmt/ranges.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "docs/excerpt.hpp"
#include "docs/review.hpp"
#include "docs/site_page.hpp"
#include "support/temporary_folder.hpp"

namespace {

using Catch::Matchers::ContainsSubstring;

std::string timed(const std::string& name, const std::string& label, double microseconds) {
  return fmt::format(R"({{"name": "{}", "label": "{}", "real_time": {}, "items_per_second": {}}})",
                     name, label, microseconds, 1e12 / microseconds);
}

std::string untimed(const std::string& name, const std::string& label, const std::string& why) {
  return fmt::format(R"({{"name": "{}", "label": "{}", "skipped": true, "skip_message": "{}"}})",
                     name, label, why);
}

/// A checkout with one chapter's results.
struct Course {
  Course() {
    const docs::Words rows = {timed("slow/a/1048576", "step", 400),
                              timed("ours/a/1048576", "final", 100),
                              timed("theirs/a/1048576", "peer", 200),
                              untimed("bad/a/1048576", "flawed", "exposed: bad.cuh:3: a < b"),
                              timed("limit/a/1048576", "limit", 50),
                              untimed("slow/b/1048576", "step", "9 blocks, an estimated 5 s"),
                              timed("ours/b/1048576", "final", 10),
                              timed("theirs/b/1048576", "peer", 80),
                              untimed("bad/b/1048576", "flawed", "9 blocks, an estimated 5 s"),
                              timed("limit/b/1048576", "limit", 1.25)};
    folder.write("docs/results/h100/01.json",
                 fmt::format(R"({{"context": {{"device": "Card"}}, "benchmarks": [{}]}})",
                             fmt::join(rows, ",")));
  }

  docs::Review review(const std::string& page, bool same_toolkit = true) {
    folder.write("docs/page.md", page);
    return docs::review(checkout, same_toolkit);
  }

  /// The page after a refresh, which must leave nothing stale.
  std::string refreshed(const std::string& page) {
    const docs::Review first = review(page);
    CAPTURE(first.faults);
    REQUIRE(first.faults.empty());
    REQUIRE_FALSE(first.stale.empty());
    docs::apply(checkout, first);
    REQUIRE(docs::review(checkout, true).stale.empty());
    return checkout.read("docs/page.md");
  }

  std::string block(const std::string& words) {
    return refreshed("<!-- " + words + " -->\n<!-- end -->\n");
  }

  std::string faults(const std::string& page) {
    return fmt::to_string(fmt::join(review(page).faults, "\n"));
  }

  support::TemporaryFolder folder;
  docs::Checkout checkout{folder.path(), folder.path()};
};

const std::string source = R"(#pragma once
namespace n {
int twice(int x);

/// Calls twice() { in a comment.
template <class T, int k = 2>
int twice(T x) {
  if (twice(0)) { return '}'; }
  return x;
}

struct Pair {
  int sum() const {
    return 1;  // One.
  }
};
constexpr int size = 4;
}
)";

}  // namespace

TEST_CASE("a definition is cut out whole, without its doc comment") {
  CHECK(docs::definition(source, "twice") ==
        "template <class T, int k = 2>\nint twice(T x) {\n  if (twice(0)) { return '}'; }\n"
        "  return x;\n}\n");
  CHECK(docs::definition(source, "Pair::sum") == "int sum() const {\n  return 1;  // One.\n}\n");
  CHECK(docs::definition(source, "size") == "constexpr int size = 4;\n");
  CHECK(docs::lines_between(source, "return", "return", 1) == "return x;\n");
  CHECK_THROWS(docs::definition(source, "twic"));
  CHECK_THROWS(docs::lines_between(source, "Pair", "template"));
}

TEST_CASE("machine code comes from exactly one kernel") {
  const std::string listing =
      "Function : f<1>()\n  /*0000*/  @P0 EXIT ;  /* 0x1 */\n /* 0x2 */\n"
      "Function : f<32>()\n  /*0000*/      NOP;  /* 0x3 */\n";
  CHECK(docs::machine_code(listing, "f<1>") == "  @P0 EXIT\n");
  CHECK_THROWS_WITH(docs::machine_code(listing, "f<"), ContainsSubstring("2 kernels"));
}

TEST_CASE_METHOD(Course, "tables hold the recorded figures") {
  CHECK_THAT(block("results 01 slow,ours,bad a/*"),
             ContainsSubstring("| `slow` | 400 µs | 1.00× | 12% |\n"
                               "| `ours` | 100 µs | 4.00× | 50% |\n"
                               "| `bad` | exposed |  |  |\n"
                               "| *limit* | 50.0 µs | 8.00× |  |\n\n"
                               "- `bad` was exposed: bad.cuh:3: a \\< b.\n"));
  CHECK_THAT(block("results 01 slow,ours,bad {b,a}/1048576"),
             ContainsSubstring("| a | 400 µs | **100 µs** | exposed | 50.0 µs |\n"
                               "| b | skipped | **10.0 µs** | skipped | 1.25 µs |\n"));
  CHECK_THAT(block("results 01 ours b/*,a/* gcups transposed"),
             ContainsSubstring("| `ours` | 100 | 10 |"));
  CHECK_THAT(block("standing 01 *"), ContainsSubstring("| **4.00×** | **25%** |"));
}

TEST_CASE_METHOD(Course, "a benchmark's rows need no limit, and may hold other figures") {
  const std::string mine = R"({"name": "ours/1/2/iterations:1/manual_time", "label": "final",
                               "real_time": 2, "time_unit": "ms", "error": 0.25})";
  folder.write("docs/results/cpu/sums.json",
               fmt::format(R"({{"context": {{"device": "Chip"}}, "benchmarks": [{}, {}]}})", mine,
                           timed("theirs/1/2", "peer", 6000)));
  CHECK_THAT(block("standing sums * cpu"),
             ContainsSubstring("| 1 × 2 | 2.00 ms | 6.00 ms | 3.00× |\n"));
  CHECK_THAT(block(R"(fields sums ours * "Share,error=Largest error" cpu)"),
             ContainsSubstring("| Share | Largest error |\n| --- | --: |\n| 1/2 | 0.250 |\n"));
  CHECK_THAT(faults("<!-- fields sums ours * Share,error cpu -->\n<!-- end -->"),
             ContainsSubstring("COUNTER=Title"));
}

TEST_CASE_METHOD(Course, "a value never starts a line, where it would end its paragraph") {
  CHECK(refreshed("It is\n<!--= ratio 01 slow/a/1048576 ours/a/1048576 -->?<!--/--> faster.") ==
        "It\nis <!--= ratio 01 slow/a/1048576 ours/a/1048576 -->4.00×<!--/--> faster.");
  CHECK_THAT(faults("- <!--= speed-up 01 * --><!--/-->"), ContainsSubstring("cannot start"));
}

TEST_CASE_METHOD(Course, "a chart is written, and removed with its directive") {
  CHECK_THAT(block("chart bars 01 slow,ours a/*"),
             ContainsSubstring("slow 400 µs, ours 100 µs.](figures/generated/bars.svg)"));
  CHECK_THAT(checkout.read("docs/figures/generated/bars.svg"), ContainsSubstring("limit 50.0 µs"));
  CHECK(review("").unused_figures.size() == 1);
}

TEST_CASE_METHOD(Course, "anything unknown is a fault, with its line") {
  for (const char* words :
       {"results 01 slwo a/*", "results 01 slow,slwo a/*", "results 01 slow {a,c}/*", "result 01",
        "results 02 slow *", "results 01 slow", "code nowhere.cu f", "chart ../up 01 slow *"}) {
    CAPTURE(words);
    CHECK_THAT(faults(fmt::format("\n<!-- {} -->\n<!-- end -->", words)),
               ContainsSubstring("docs/page.md:2: "));
  }
  CHECK_THAT(faults("x <!--= time 01 slow/b/1048576 --><!--/-->"), ContainsSubstring("skipped"));
  CHECK_THAT(faults("<!-- standing 01 * -->\ntext"), ContainsSubstring("not followed by"));
  CHECK(faults("`<!-- a -->`\n\n```\n<!-- b -->\n[c](d)\n```\n").empty());
}

TEST_CASE_METHOD(Course, "what another toolkit recorded is left as it is") {
  const docs::Review other = review("<!-- sass 01 f a b -->\nold\n<!-- end -->\n", false);
  CHECK(other.left_as_is == 1);
  CHECK(other.rewrites.empty());
  CHECK(other.stale.empty());
  CHECK(other.faults.empty());
}

TEST_CASE_METHOD(Course, "links must reach a file and a heading") {
  folder.write("README.md", "# Why `a_b`, then?\n## Twice\n## Twice\n```\n# Comment\n```\n");
  CHECK(faults("[a](../README.md#why-a_b-then) [b](../README.md#twice-1) [c](https://x.org)")
            .empty());
  for (const char* target : {"README.md", "../README.md#comment", "#twice", "../../x", "/etc"}) {
    CHECK_THAT(faults(fmt::format("[`a`]({})", target)), ContainsSubstring("broken link"));
  }
}

TEST_CASE("on the site, links lead to pages and no text becomes a command") {
  std::set<docs::Path> linked;
  const std::string page =
      "# One\n\n## A `b`\n\n5% of <!--= x -->@me<!--/--> --all `a %b` `--c`\n"
      "[d](#a-b) [e](../../docs/library/README.md) ![f](../../docs/figures/f.svg) [g](lab.cu)\n";
  CHECK(docs::for_doxygen("chapters/01_a/README.md", page, linked) ==
        "# One {#chapter-01-a}\n\n## A `b` {#chapter-01-a-a-b}\n\n"
        "5\\% of \\@me \\--all <code>a \\%b</code> `--c`\n"
        "[d](chapter-01-a.html#chapter-01-a-a-b) [e](library.html) ![f](figures/f.svg) "
        "[g](chapter-01-a-lab-cu.html)\n");
  CHECK(linked.contains("chapters/01_a/lab.cu"));
  CHECK(docs::site_url("solutions/01_a/README.md", "why") == "solutions.html");
}
