// The race screen and the kept shapes are short cuts, and must change no report and no count.

#include <fmt/format.h>

#include <catch2/catch_test_macros.hpp>
#include <map>
#include <random>
#include <set>

#include "sim/machine/rig.hpp"

namespace {

/// A few accesses, mostly of a thread to its own word, with barriers between some.
std::string random_kernel(std::mt19937& random) {
  const auto pick = [&](std::initializer_list<const char*> choices) {
    return choices.begin()[random() % choices.size()];
  };
  std::string body =
      "mad.lo.u32 %r0, %b, 64, %t; mov.u32 %r5, %t; shl.b32 %r1, %t, 2; mov.u32 %r4, tile; add.u32 "
      "%r4, %r4, %r1; st.shared.u32 [%r4], %t; st.shared.u32 [%r4+256], %t; bar.sync 0;";
  for (int step = 0; step < 4; ++step) {
    const bool is_shared = random() % 2 == 0;
    body += fmt::format(
        "\n mov.u32 %r1, {}; {}; {};", is_shared ? "%t" : "%r0",
        pick({"mov.u32 %r2, 0", "mov.u32 %r2, 0", "mov.u32 %r2, 0", "add.u32 %r1, %r1, 1",
              "xor.b32 %r1, %r1, 32", "shr.u32 %r1, %r1, 1", "and.b32 %r1, %r1, 63"}),
        pick({"setp.lt.u32 %p1, %t, 64", "setp.lt.u32 %p1, %t, 64", "setp.lt.u32 %p1, %t, 5",
              "setp.eq.u32 %p1, %t, 40"}));
    body += is_shared ? "mov.u32 %r3, tile; mad.lo.u32 %r3, %r1, 4, %r3;"
                      : "mad.wide.u32 %d1, %r1, 4, %out;";
    body += fmt::format(fmt::runtime(pick({"@%p1 ld.{}.u32 %r6, [{}]; @%p1 add.u32 %r5, %r5, %r6;",
                                           "@%p1 ld.{}.u8 %r6, [{}+1]; @%p1 add.u32 %r5, %r5, %r6;",
                                           "add.u32 %r5, %r5, 77; @%p1 st.{}.u32 [{}], %r5;",
                                           "@%p1 red.{}.add.u32 [{}], 1;"})),
                        is_shared ? "shared" : "global", is_shared ? "%r3" : "%d1");
    body += pick({"", "", "bar.sync 0;", "bar.warp.sync -1;"});
  }
  return body + "\n mad.wide.u32 %d1, %r0, 4, %out; st.global.u32 [%d1+2048], %r5;";
}

}  // namespace

TEST_CASE_METHOD(Rig, "the screen passes no kernel that the race check would not") {
  std::mt19937 random(11);
  launch.grid = {2};
  launch.block = {64};
  std::map<bool, int> racy;
  for (int trial = 0; trial < 400; ++trial) {
    const std::string body = random_kernel(random);
    INFO(body);
    run(body, ".shared .align 4 .b8 tile[512];");
    const std::string screened = problems();
    const std::vector<std::int32_t> results = out;
    run(body + " mov.u32 %r8, %clock;", ".shared .align 4 .b8 tile[512];");  // Never screened.
    REQUIRE(screened == problems());
    REQUIRE(results == out);
    ++racy[screened.find("race") != std::string::npos];
  }
  CHECK(racy[true] > 80);
  CHECK(racy[false] > 80);
}

TEST_CASE_METHOD(Rig, "sectors and bank conflicts are those of counting lane by lane") {
  std::mt19937 random(12);
  launch.grid = {3};  // A shape is made twice, and then found.
  for (int trial = 0; trial < 150; ++trial) {
    const unsigned bytes = 1U << (random() % 4);
    const unsigned lanes = 1 + (random() % 40);
    const unsigned stride = random() % 70;
    const unsigned first = random() % 64;
    const unsigned count = 1 + (random() % 1000);
    run(fmt::format(
            "mad.lo.u32 %r1, %t, {1}, {2}; rem.u32 %r1, %r1, {3}; setp.lt.u32 %p1, %t, {4}; "
            "mad.wide.u32 %d1, %r1, {0}, %out; mov.u32 %r2, tile; mad.lo.u32 %r2, %r1, {0}, %r2;"
            "\n @%p1 ld.global.u{5} %d2, [%d1];\n @%p1 ld.shared.u{5} %d2, [%r2];",
            bytes, stride, first, count, lanes, 8 * bytes),
        ".shared .align 8 .b8 tile[8192];");
    std::set<unsigned> touched;
    std::set<unsigned> sectors;
    std::map<unsigned, std::set<unsigned>> words_by_bank;
    for (unsigned lane = 0; lane < std::min(lanes, 32U); ++lane) {
      for (unsigned at = (lane * stride + first) % count * bytes, end = at + bytes; at < end;
           ++at) {
        touched.insert(at);
        sectors.insert(at / 32);
        words_by_bank[at / 4 % 32].insert(at / 4);
      }
    }
    std::size_t passes = 0;
    std::size_t words = 0;
    for (const auto& [bank, wanted] : words_by_bank) {
      passes = std::max(passes, wanted.size());
      words += wanted.size();
    }
    REQUIRE(line(1).load_sectors == 3 * sectors.size());
    REQUIRE(line(1).ideal_load_sectors == 3 * ((touched.size() + 31) / 32));
    REQUIRE(line(2).bank_conflicts == 3 * (passes - ((words + 31) / 32)));
  }
}
