#include <algorithm>
#include <array>
#include <cctype>
#include <climits>
#include <cstdint>
#include <random>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <warploops/align_score.cuh>

#include "gpu/buffer.hpp"
#include "problems/alignment/reference.hpp"
#include "sim/runtime/session.hpp"

namespace {

namespace align = warploops::detail::align;
using warploops::align_score;
using warploops::AlignScores;

/// The recurrence as the textbook has it, for any scores.
int plain_loop(const std::string& a, const std::string& b, AlignScores scores = {}) {
  const auto upper = [](unsigned char letter) { return std::toupper(letter); };
  std::vector<int> row(b.size() + 1);
  int best = 0;
  for (const char letter : a) {
    int diagonal = 0;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const int pair = upper(letter) == upper(b[j - 1]) ? scores.match : scores.mismatch;
      const int score = std::max({0, diagonal + pair, std::max(row[j], row[j - 1]) + scores.gap});
      diagonal = std::exchange(row[j], score);
      best = std::max(best, score);
    }
  }
  return best;
}

/// One call, with its inputs and its poisoned scratch memory on the device.
struct Call {
  gpu::Buffer<char> a;
  gpu::Buffer<char> b;
  AlignScores scores;
  gpu::Buffer<int> best{1};
  gpu::Buffer<char> scratch;

  Call(const std::string& first, const std::string& second, AlignScores chosen = {})
      : a(std::span(first)), b(std::span(second)), scores(chosen) {
    std::size_t bytes = 0;
    gpu::check(align_score(nullptr, bytes, nullptr, a.size(), nullptr, b.size(), nullptr, scores));
    scratch = gpu::Buffer<char>(bytes);
    scratch.poison();
    best.poison();
  }

  void start(cudaStream_t stream = nullptr) const {
    std::size_t bytes = scratch.size();
    gpu::check(align_score(scratch.data(), bytes, a.data(), a.size(), b.data(), b.size(),
                           best.data(), scores, stream));
  }

  int result() const { return best.to_host()[0]; }
};

int score(const std::string& a, const std::string& b, AlignScores scores = {}) {
  const Call call(a, b, scores);
  call.start();
  return call.result();
}

/// The score by a cut of the caller's choice, which on this device the library might never make.
int score_with(const align::Sweep& sweep, int sections, const std::string& rows,
               const std::string& columns, AlignScores scores = {}) {
  const Call call(rows, columns, scores);
  const auto length = static_cast<std::int64_t>(rows.size());
  const auto width = static_cast<int>(columns.size());
  const align::Weights weights = align::make_weights(scores.match, scores.mismatch, scores.gap);
  const align::Table table{call.a.data(), length, call.b.data(), width, weights, call.best.data()};
  const std::int64_t overlap = align::longest_span(length, width, scores.match, scores.gap);
  const align::Plan plan = align::cut(sweep, length, overlap, sections, 8);

  std::size_t bytes = 0;
  gpu::check(align::run(nullptr, bytes, table, plan, nullptr));
  const gpu::Buffer<char> scratch(bytes);
  scratch.poison();
  gpu::check(align::run(scratch.data(), bytes, table, plan, nullptr));
  return call.result();
}

cudaError_t query(std::int64_t a_length, std::int64_t b_length, AlignScores scores = {}) {
  std::size_t bytes = 0;
  return align_score(nullptr, bytes, nullptr, a_length, nullptr, b_length, nullptr, scores);
}

}  // namespace

TEST_CASE("align_score gives scores that can be worked out by hand") {
  CHECK(score("", "") == 0);
  CHECK(score("ACGT", "") == 0);
  CHECK(score("", "ACGT") == 0);
  CHECK(score("A", "C") == 0);
  CHECK(score("A", "A") == 2);
  CHECK(score("GATTACA", "gattaca") == 14);
  CHECK(score("AAAACGGGG", "AAAATGGGG") == 16 - 3);
  CHECK(score("AAAACGGGG", "AAAAGGGG") == 16 - 4);
  CHECK(score("ABCBDAB", "BDCABA", {1, 0, 0}) == 4);  // The longest common subsequence.
}

TEST_CASE("align_score ignores the case of ASCII letters and of nothing else") {
  std::string bytes;
  std::string other_case;
  for (int byte = 0; byte < 256; ++byte) {
    bytes += static_cast<char>(byte);
    other_case += static_cast<char>(byte ^ 0x20);
  }
  CHECK(score(bytes, bytes) == 2 * 256);
  CHECK(score(bytes, other_case) == plain_loop(bytes, other_case));
  CHECK(score("@[`{\xe1", "`{@[\xc1", {1, -1, -1}) == 2);
  CHECK(score("\xe1\xe9", "\xc1\xc9") == 0);
  // The padding around the table borrows the codes of these two.
  CHECK(score("aaaa", "bbbb") == 0);
  CHECK(score("bbbb", "aaaa") == 0);
  CHECK(score("a", "AAAA") == 2);
}

TEST_CASE("align_score agrees with the plain loop on random lengths, letters and scores") {
  std::mt19937 random(1);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  for (int trial = 0; trial < 40; ++trial) {
    const int alphabet = std::array{2, 4, 20, 256}[trial % 4];
    const auto letter = [&] { return static_cast<char>('A' + below(alphabet)); };
    std::string a(1 + below(trial < 20 ? 70 : 1200), ' ');
    std::ranges::generate(a, letter);
    std::string b = a.substr(below(static_cast<int>(a.size())), 1 + below(300));
    for (int edit = below(30); edit > 0; --edit) {
      b.replace(below(static_cast<int>(b.size()) + 1), below(3), below(3), letter());
    }
    if (trial % 3 == 0) std::swap(a, b);
    const AlignScores scores{below(12), -below(12), -below(12)};
    CAPTURE(trial, a.size(), b.size(), scores.match, scores.mismatch, scores.gap);
    CHECK(score(a, b, scores) == plain_loop(a, b, scores));
  }
}

TEST_CASE("align_score is exact with the largest scores") {
  constexpr int most = warploops::max_align_score;
  const auto [a, b] = alignment::generate(900, 301, 2);
  for (const AlignScores scores : {AlignScores{most, -most, -most}, AlignScores{most, -most, 0},
                                   AlignScores{most, 0, -most}, AlignScores{1, -most, -1}}) {
    CHECK(score(a, b, scores) == plain_loop(a, b, scores));
  }
}

TEST_CASE("every build of the kernel carries an alignment through four strips") {
  for (const align::Sweep& sweep : align::all_sweeps()) {
    CAPTURE(sweep.tile_rows);
    // With free gaps the best alignment runs through all the rows of a narrow table.
    std::mt19937 random(sweep.tile_rows);
    const auto letter = [&] { return static_cast<char>(random()); };
    std::string rows(3 * 32 * align::compute_warps * sweep.tile_rows + 77, ' ');
    std::string columns(133, ' ');
    std::ranges::generate(rows, letter);
    std::ranges::generate(columns, letter);
    CHECK(score_with(sweep, 1, rows, columns, {3, -1, 0}) == plain_loop(rows, columns, {3, -1, 0}));
  }
}

TEST_CASE("align_score is exact once the ring of letters has wrapped around") {
  const auto [a, b] = alignment::generate(2101, 2047, 3);
  CHECK(score(a, b) == alignment::reference(a, b));
}

TEST_CASE("an alignment with a long gap is found wherever it lies among the sections") {
  // Two runs of 20 matches, 19 gap letters apart: one more and the second run would not pay.
  const std::string read = std::string(20, 'A') + std::string(20, 'C');
  const std::string planted = std::string(20, 'A') + std::string(19, 'G') + std::string(20, 'C');
  const align::Sweep sweep = align::all_sweeps().front();
  const int half = 32 * align::compute_warps * sweep.tile_rows;
  const AlignScores scores{1, -9, -1};
  const auto overlap =
      static_cast<int>(align::longest_span(4 * half, 40, scores.match, scores.gap));
  const int length = 4 * half - overlap;  // Two sections, with no padding to widen their overlap.
  for (const int line : {half, 2 * half - overlap, 2 * half, length - 59}) {
    for (const int before : {0, 1, 10, 30, 58}) {
      CAPTURE(line, before);
      const std::string genome = std::string(length, 'T').replace(line - before, 59, planted);
      CHECK(score_with(sweep, 2, genome, read, scores) == 21);
    }
  }
}

TEST_CASE("align_score takes pointers of any alignment and reads only what they span") {
  const Call call("AAAAAAAAAAA", "AAAAAAAAAAA");
  const gpu::Buffer<char> scratch(call.scratch.size() + 1);
  std::size_t bytes = call.scratch.size();
  gpu::check(align_score(scratch.data() + 1, bytes, call.a.data() + 1, 7, call.b.data() + 3, 5,
                         call.best.data()));
  CHECK(call.result() == 10);
}

TEST_CASE("align_score does not need blocks to start in order or to be resident together",
          "[simulator]") {
  if (!sim::simulating()) SKIP("only the simulator can be told how to start blocks");
  const sim::Options usual = sim::options();
  sim::Options hostile = usual;
  hostile.block_order = sim::BlockOrder::reverse;
  hostile.multiprocessors = 1;
  sim::configure(hostile);
  const auto [a, b] = alignment::generate(1700, 1000, 4);
  const int found = score_with(align::all_sweeps().front(), 1, a, b);
  sim::configure(usual);
  CHECK(found == alignment::reference(a, b));
}

TEST_CASE("align_score runs on two streams at once, and again from a graph") {
  const auto [a, b] = alignment::generate(900, 500, 5);
  const Call first(a, b);
  const Call second(b, b);
  gpu::finish();
  cudaStream_t streams[2] = {};
  for (auto& stream : streams)
    gpu::check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));

  first.start(streams[0]);
  second.start(streams[1]);
  gpu::finish();
  CHECK(first.result() == alignment::reference(a, b));
  CHECK(second.result() == 2 * 500);

  cudaGraph_t graph = nullptr;
  cudaGraphExec_t runnable = nullptr;
  gpu::check(cudaStreamBeginCapture(streams[0], cudaStreamCaptureModeGlobal));
  first.start(streams[0]);
  gpu::check(cudaStreamEndCapture(streams[0], &graph));
  gpu::check(cudaGraphInstantiate(&runnable, graph));
  // Each replay finds other letters, and the scratch memory as the one before left it.
  for (const std::string& letters : {a.substr(300, 500), std::string(500, 'N')}) {
    gpu::check(cudaMemcpy(first.b.data(), letters.data(), 500, cudaMemcpyHostToDevice));
    gpu::finish();
    gpu::check(cudaGraphLaunch(runnable, streams[0]));
    gpu::finish();
    CHECK(first.result() == alignment::reference(a, letters));
  }
  gpu::check(cudaGraphExecDestroy(runnable));
  gpu::check(cudaGraphDestroy(graph));
  for (auto& stream : streams) gpu::check(cudaStreamDestroy(stream));
}

TEST_CASE("align_score refuses scores and lengths that are out of range") {
  constexpr int most = warploops::max_align_score;
  for (const AlignScores scores : {AlignScores{-1, -3, -4}, AlignScores{2, 1, -4},
                                   AlignScores{2, -3, 1}, AlignScores{most + 1, -3, -4},
                                   AlignScores{2, -most - 1, -4}, AlignScores{2, -3, INT_MIN}}) {
    CHECK(query(10, 10, scores) == cudaErrorInvalidValue);
  }
  CHECK(query(-1, 10) == cudaErrorInvalidValue);
  CHECK(query(10, -1) == cudaErrorInvalidValue);
  CHECK(query(INT64_MAX, 10) == cudaErrorInvalidValue);
  CHECK(query(INT64_MAX, INT64_MAX) == cudaErrorInvalidValue);
  CHECK(query(1 << 30, 1 << 30) == cudaErrorInvalidValue);
  CHECK(query(1 << 30, (1 << 30) - 1) == cudaSuccess);
  CHECK(query(1 << 20, INT_MAX / most + 1, {most, -1, -1}) == cudaErrorInvalidValue);
  CHECK(query(1 << 20, INT_MAX / most, {most, -1, -1}) == cudaSuccess);
}

TEST_CASE("align_score refuses null pointers and too little scratch, and writes nothing") {
  const Call call("ACGT", "ACGT");
  const int poison = call.result();
  const auto attempt = [&](std::size_t bytes, const char* a, const char* b, int* best) {
    return align_score(call.scratch.data(), bytes, a, 4, b, 4, best);
  };
  const std::size_t enough = call.scratch.size();
  CHECK(attempt(enough - 1, call.a.data(), call.b.data(), call.best.data()) ==
        cudaErrorInvalidValue);
  CHECK(attempt(enough, nullptr, call.b.data(), call.best.data()) == cudaErrorInvalidValue);
  CHECK(attempt(enough, call.a.data(), nullptr, call.best.data()) == cudaErrorInvalidValue);
  CHECK(attempt(enough, call.a.data(), call.b.data(), nullptr) == cudaErrorInvalidValue);
  CHECK(call.result() == poison);
}

TEST_CASE("align_score's scratch memory is linear in the lengths") {
  for (const std::int64_t a_length : {1, 1000, 1'000'000, 1'000'000'000}) {
    for (const std::int64_t b_length : {1, 150, 30'000, 1'000'000, 1'000'000'000}) {
      std::size_t bytes = 0;
      gpu::check(align_score(nullptr, bytes, nullptr, a_length, nullptr, b_length, nullptr));
      CHECK(std::cmp_less_equal(bytes, 16 * (a_length + b_length) + 1024));
    }
  }
}

TEST_CASE("align_score is exact on long sequences", "[gpu]") {
  if (sim::simulating()) SKIP("too many cells for the simulator");
  const auto [a, b] = alignment::generate(50'021, 45'007, 6);
  CHECK(score(a, b) == alignment::reference(a, b));

  const std::string genome = alignment::generate(5'000'011, 0, 7).a;
  const std::string read = genome.substr(3'210'987, 60) + "NN" + genome.substr(3'211'050, 90);
  CHECK(score(read, genome) == alignment::reference(read, genome));

  // The highest score that there can be, within a letter of overflow.
  constexpr int most = warploops::max_align_score;
  const std::string part = genome.substr(123'456, INT_MAX / most);
  CHECK(score(genome.substr(0, 400'000), part, {most, -most, -most}) == INT_MAX / most * most);
}
