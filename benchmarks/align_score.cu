// align_score on odd sizes, and on a short sequence against a long one. Chapter 07 times squares
// whose sides are powers of two.

#include <fmt/format.h>

#include <stdexcept>
#include <vector>
#include <warploops/align_score.cuh>

#include "benchmarks/benchmark.hpp"
#include "problems/random.hpp"

namespace benchmarks {
namespace {

/// Aligns random DNA with a part of itself. Every letter of the part matches, so the answer is
/// known at any size; and the kernels do the same work whatever the letters are.
Figures align_part(int part_length, int length) {
  const problems::Random random(1);
  std::vector<char> letters(length);
  for (int i = 0; i < length; ++i) letters[i] = "ACGT"[random.between(0, 3, i)];
  const gpu::Buffer whole(letters);
  const auto first = letters.begin() + (length - part_length) / 3;
  const gpu::Buffer part(std::vector(first, first + part_length));

  const gpu::Buffer<int> best(1);
  const auto call = [&](void* scratch, std::size_t& bytes) {
    return warploops::align_score(scratch, bytes, part.data(), part_length, whole.data(), length,
                                  best.data());
  };
  const double seconds = median_seconds_with_scratch([&] { best.poison(); }, call);
  if (best.to_host()[0] != part_length * warploops::AlignScores{}.match) {
    throw std::runtime_error("wrong score");
  }
  return {seconds, {{"items_per_second", 1.0 * part_length * length / seconds}}};
}

void add_case(int part_length, int length) {
  add_row(fmt::format("align_score/{}/{}", part_length, length), "final",
          [=] { return align_part(part_length, length); });
}

}  // namespace

void add_rows() {
  for (const int length : {100, 1000, 3001, 100'000, 160'000, 430'000, 1 << 20}) {
    add_case(length, length);
  }
  for (const int part_length : {150, 10'000}) add_case(part_length, 100'000);
  for (const int part_length : {20, 150, 1000}) add_case(part_length, 1 << 24);
}

}  // namespace benchmarks
