#include <cfloat>
#include <cmath>

#include "problems/ragged/problem.hpp"
#include "problems/random.hpp"

namespace ragged {
namespace {

struct NamedRows {
  std::string name;
  HostRows rows;
  Score score = Score::plain;
};

HostRows around(const std::vector<int>& lengths) {
  std::vector<int> all;
  for (const int length : lengths) all.insert(all.end(), {length - 1, length, length + 1});
  return with_lengths(all, 1);
}

/// Rows that hold only a few different values, so that ties fall across lanes, warps and blocks.
HostRows drawn_from(const std::vector<float>& choices) {
  HostRows rows = with_lengths({1, 2, 3, 2, 1, 4, 2, 33, 5, 300, 2, 3, 9000, 7, 1}, 1);
  const problems::Random random(7);
  for (std::size_t index = 0; index < rows.values.size(); ++index) {
    rows.values[index] = choices[random.bits(index) % choices.size()];
  }
  return rows;
}

HostRows with_empty_runs() {
  std::vector<int> lengths(6001);
  lengths[2500] = 40;
  lengths[2501] = 1;
  lengths[5000] = 3;
  return with_lengths(lengths, 1);
}

/// The winner of each long row is its very last value, after nothing but NaN.
HostRows won_at_the_end() {
  std::vector<std::vector<float>> rows;
  for (const int length : {32, 257, 5000}) {
    rows.emplace_back(length, NAN).back() = -INFINITY;
  }
  return with_values(rows);
}

std::vector<NamedRows> edge_rows() {
  const std::vector<float> odd_values = {NAN, INFINITY, -INFINITY, -0.0F, FLT_MAX, FLT_TRUE_MIN};
  std::vector<NamedRows> edges = {
      {"no rows", {}},
      {"one empty row", with_lengths({0}, 1)},
      {"only empty rows", with_lengths(std::vector(300, 0), 1)},
      {"long runs of empty rows", with_empty_runs()},
      {"one value", with_values({{-5}})},
      {"lengths around a warp", around({1, 4, 8, 16, 32, 64}), Score::costly},
      {"lengths around each tile", around({128, 256, 1024, 1792, 2048, 4096}), Score::cheap},
      {"rows that end with tiles", with_lengths({4096, 0, 4096, 1791, 1791}, 1)},
      {"all equal", drawn_from({0.5F})},
      {"ties", drawn_from({1, 2, 3})},
      {"all negative", drawn_from({-1, -2, -FLT_MAX})},
      {"zeros of both signs", drawn_from({0.0F, -0.0F, -1})},
      {"all NaN", drawn_from({NAN})},
      {"NaN and minus infinity", drawn_from({NAN, -NAN, -INFINITY})},
      {"won at the end", won_at_the_end()},
      {"odd values", drawn_from(odd_values)},
      {"odd values, cheap", drawn_from(odd_values), Score::cheap},
      {"odd values, costly", with_values({odd_values, {NAN}, {INFINITY}}), Score::costly}};
  std::uint32_t seed = 0;
  for (const std::string& shape : standard_shapes()) {
    const int size = problems::Random(++seed).between(2000, 6000, 0) | 1;
    edges.push_back({shape, generate(shape, size, seed), Score::cheap});
  }
  return edges;
}

}  // namespace

harness::Cases edges(MakeFromRows make) {
  harness::Cases all;
  for (const NamedRows& edge : edge_rows()) {
    all.push_back({edge.name, [=] { return make(edge.rows, edge.score, 1); }});
  }
  return all;
}

}  // namespace ragged
