// However lanes diverge, wait and reconverge, each must compute what it would alone.
#include <catch2/catch_test_macros.hpp>
#include <random>

#include "sim/machine/rig.hpp"

namespace {

constexpr std::uint32_t basic_blocks = 10;
constexpr std::uint32_t fuel = 24;
constexpr std::uint32_t multiplier = 2654435761;

/// A thread stirs the basic block's number into its state, and jumps if one bit of that is set.
struct BasicBlock {
  std::uint32_t bit = 0;
  std::uint32_t target = 0;  ///< `basic_blocks` is the way out.
  bool waits = false;
};

std::uint32_t walk_alone(const std::vector<BasicBlock>& graph, std::uint32_t state) {
  for (std::uint32_t at = 0, left = fuel; at < basic_blocks && left > 0; --left) {
    state = (state * multiplier) + at;
    at = (state & graph[at].bit) != 0 ? graph[at].target : at + 1;
  }
  return state;
}

/// A function that walks the control-flow graph: loops with several ways in and out, and `wait`
/// inside them.
std::string as_function(const std::vector<BasicBlock>& graph, const std::string& wait) {
  using std::to_string;
  std::string text = R"(.func (.param .b32 last) walk(.param .b32 first) {
    .reg .b32 state, left, bit; .reg .pred p; ld.param.b32 state, [first];
    mov.u32 left, )" +
                     to_string(fuel) + ";\n";
  for (std::uint32_t at = 0; at < basic_blocks; ++at) {
    text += "L" + to_string(at) + ": mad.lo.u32 state, state, " + to_string(multiplier) + ", " +
            to_string(at) + "; st.param.b32 [last], state;" + (graph[at].waits ? wait : "") +
            "sub.u32 left, left, 1; setp.eq.u32 p, left, 0; @p ret; and.b32 bit, state, " +
            to_string(graph[at].bit) + "; setp.ne.u32 p, bit, 0; @p bra L" +
            to_string(graph[at].target) + ";\n";
  }
  return text + "L" + to_string(basic_blocks) + ": ret; }";
}

}  // namespace

TEST_CASE_METHOD(Rig, "lanes in random control flow compute what each would alone") {
  const std::array waits = {"", "bar.warp.sync -1;", "barrier.sync 0;",
                            "activemask.b32 bit; shfl.sync.up.b32 state, state, 0, 0, bit;"};
  launch.block = {40};
  options.multiprocessors = 1;
  for (std::uint32_t seed = 0; seed < 40; ++seed) {
    std::mt19937 random(seed);
    std::vector<BasicBlock> graph(basic_blocks);
    for (BasicBlock& basic_block : graph) {
      basic_block = {1U << (random() % 32),
                     static_cast<std::uint32_t>(random() % (basic_blocks + 1)), random() % 3 == 0};
    }
    run(R"(.param .b32 a; .param .b32 b; st.param.b32 [a], %t; call (b), walk, (a);
           ld.param.b32 %r1, [b]; st.global.u32 [%mine], %r1;)",
        as_function(graph, waits[seed % waits.size()]));

    INFO("seed " << seed << ": " << problems());
    REQUIRE_FALSE(report.stop);
    for (std::uint32_t thread = 0; thread < launch.block.x; ++thread) {
      REQUIRE(static_cast<std::uint32_t>(out[thread]) == walk_alone(graph, thread));
    }
    if (seed % waits.size() == 0) CHECK(line(1).lane_instructions == 3 * launch.block.x);
    if (seed % waits.size() == 0) CHECK(line(1).warp_instructions == 3 * 2);
  }
}
