// Each instruction of instructions.cuh runs on 4,096 combinations of edge values, and a digest of
// its results must be the one that an H100 gave. To record the digests again, run this test on an
// H100 with WARPLOOPS_RECORD set to a folder: it also gets every result, for `diff`.

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <limits>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "sim/arrays.hpp"
#include "sim/programs/instructions.cuh"
#include "sim/runtime/session.hpp"

namespace instructions {

using Word = std::uint64_t;

/// One edge value, for the 32-bit and for the 64-bit instructions.
struct Edge {
  std::uint32_t narrow;
  Word wide;
};

constexpr int edges = 32;
constexpr int cases = edges * edges * 4;

/// The edge value that an operand takes in a case: all pairs of `a` and `b`, with four `c` each.
__host__ __device__ int edge_of(int operand, int index) {
  const int a = index / edges % edges;
  const int b = index % edges;
  if (operand == 0) return a;
  return operand == 1 ? b : (3 * a + 5 * b + 9 * (index / edges / edges)) % edges;
}

std::vector<Edge> integer_edges() {
  // clang-format off
  return {{0, 0}, {1, 1}, {2, 2}, {3, 3}, {7, 7}, {8, 8}, {15, 15}, {16, 16}, {17, 17}, {31, 31},
          {32, 32}, {33, 33}, {63, 63}, {64, 64}, {65, 65}, {0x80, 0x7fffffff}, {0xff, 0x80000000},
          {0x101, 0xffffffff}, {0x7fff, 0x100000000}, {0x8000, 0x100000001}, {0xffff, 0x1000001},
          {0x800000, 0x20000000000001}, {0x1000001, 0x20000020000001},
          {0x12345678, 0x123456789abcdef0}, {0x7fffffff, 0x7fffffffffffffff},
          {0x80000000, 0x8000000000000000}, {0x80000001, 0x8000000000000001},
          {0x8000ba98, 0x8000008000000001}, {0xdeadbeef, 0xfedcba9876543210},
          {0xffffff80, 0xffffffff80000000}, {0xfffffff9, 0xfffffffffffffff9},
          {0xffffffff, 0xffffffffffffffff}};
  // clang-format on
}

template <class Real>
Real real_edge(int index) {
  using Limits = std::numeric_limits<Real>;
  const Real magnitudes[edges / 2] = {0,
                                      Limits::denorm_min(),
                                      Limits::min(),
                                      Limits::epsilon() / 2,
                                      Real{1} / 3,
                                      0.5,
                                      1,
                                      1 + Limits::epsilon(),
                                      1.5,
                                      2.5,
                                      65520,
                                      0x1p31,
                                      0x1p64,
                                      Limits::max(),
                                      Limits::infinity(),
                                      Limits::quiet_NaN()};
  return index % 2 == 0 ? magnitudes[index / 2] : -magnitudes[index / 2];
}

std::vector<Edge> real_edges() {
  return tabulate(edges, [](int i) {
    return Edge{std::bit_cast<std::uint32_t>(real_edge<float>(i)),
                std::bit_cast<Word>(real_edge<double>(i))};
  });
}

#define RUN(text)                                                                            \
  asm volatile(                                                                              \
      "{ .reg .b16 ah, bh, ch, dh; .reg .b32 a, b, c, d; .reg .b64 A, B, C, D;"              \
      ".reg .pred p; mov.b32 a, %1; mov.b32 b, %2; mov.b32 c, %3;"                           \
      "mov.b64 A, %4; mov.b64 B, %5; mov.b64 C, %6; cvt.u16.u32 ah, a; cvt.u16.u32 bh, b;"   \
      "mov.b16 dh, 0; mov.b32 d, 0; mov.b64 D, 0;" text                                      \
      "; cvt.u32.u16 a, dh; or.b32 d, d, a; cvt.u64.u32 A, d; or.b64 %0, D, A; }"            \
      : "=l"(*out)                                                                           \
      : "r"(a.narrow), "r"(b.narrow), "r"(c.narrow), "l"(a.wide), "l"(b.wide), "l"(c.wide)); \
  out += cases;
#define NAME(text) std::string(text),

enum class Group : std::uint8_t { integers, floats, doubles, sm_80, sm_90 };

__global__ void run_group(Group group, const Edge* values, Word* out) {
  const int index = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  const Edge a = values[edge_of(0, index)];
  const Edge b = values[edge_of(1, index)];
  const Edge c = values[edge_of(2, index)];
  out += index;
  // clang-format off
  if (group == Group::integers) { INTEGER_INSTRUCTIONS(RUN) }
  if (group == Group::floats) { FLOAT_INSTRUCTIONS(RUN) }
  if (group == Group::doubles) { DOUBLE_INSTRUCTIONS(RUN) }
#if __CUDA_ARCH__ >= 800
  if (group == Group::sm_80) { SM_80_INSTRUCTIONS(RUN) }
#endif
#if __CUDA_ARCH__ >= 900
  if (group == Group::sm_90) { SM_90_INSTRUCTIONS(RUN) }
#endif
  // clang-format on
}

/// FNV-1a, over all the bytes. PTX leaves open which NaN comes out of double arithmetic.
Word digest_of(Group group, std::span<const Word> results) {
  Word digest = 0xcbf29ce484222325;
  for (Word result : results) {
    if (group == Group::doubles && std::isnan(std::bit_cast<double>(result))) result = ~Word{0};
    for (int shift = 0; shift < 64; shift += 8) {
      digest = (digest ^ (result >> shift & 0xff)) * 0x100000001b3;
    }
  }
  return digest;
}

std::map<std::string, Word> recorded_digests() {
  std::map<std::string, Word> digests;
  std::ifstream file(H100_DIGESTS);
  Word digest = 0;
  for (std::string name; std::getline(file >> std::hex >> digest >> std::ws, name);) {
    digests[name] = digest;
  }
  return digests;
}

void record(const std::string& folder, const std::string& name, Word digest,
            const std::vector<Edge>& values, std::span<const Word> results) {
  std::ofstream(folder + "/h100_digests.txt", std::ios::app)
      << fmt::format("{:016x} {}\n", digest, name);
  std::ofstream file(folder + "/results.txt", std::ios::app);
  const bool wide = name.find(", B") != std::string::npos;
  for (int index = 0; index < cases; ++index) {
    const auto operand = [&](int which) {
      const Edge& edge = values[edge_of(which, index)];
      return wide ? edge.wide : edge.narrow;
    };
    file << fmt::format("{} | {:x} {:x} {:x} | {:x}\n", name, operand(0), operand(1), operand(2),
                        results[index]);
  }
}

/// The one known difference. The PTX manual has this form write 1.0f where the comparison holds,
/// and the simulator does. Inside `run_group`, ptxas 13.0 compiles it to a select of the integer 1,
/// and that is what the H100 recorded. In a kernel of its own it compiles as the manual says.
constexpr std::string_view miscompiled_set = "set.lt.f32.f32 d, a, b";

/// Checks that writing 1.0f for 1 is the whole of that difference.
void check_miscompiled_set(std::span<const Word> results, Word recorded) {
  std::vector<Word> as_recorded(results.begin(), results.end());
  std::ranges::replace(as_recorded, Word{std::bit_cast<std::uint32_t>(1.0F)}, Word{1});
  CHECK(digest_of(Group::floats, as_recorded) == recorded);
  if (sim::simulating()) CHECK(digest_of(Group::floats, results) != recorded);
}

void check_group(Group group, const std::vector<Edge>& values,
                 const std::vector<std::string>& names) {
  const gpu::Buffer inputs(values);
  const gpu::Buffer<Word> out(names.size() * cases);
  run_group<<<cases / 128, 128>>>(group, inputs.data(), out.data());
  const std::vector all_results = out.to_host();
  std::map recorded = recorded_digests();
  const char* folder = std::getenv("WARPLOOPS_RECORD");
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::span results = std::span(all_results).subspan(i * cases, cases);
    const Word digest = digest_of(group, results);
    INFO(names[i]);
    if (names[i] == miscompiled_set) {
      check_miscompiled_set(results, recorded[names[i]]);
    } else {
      CHECK(digest == recorded[names[i]]);
    }
    if (folder != nullptr) record(folder, names[i], digest, values, results);
  }
}

TEST_CASE("instructions give what an H100 gives, on edge values", "[h100]") {
  cudaFuncAttributes built{};
  gpu::check(cudaFuncGetAttributes(&built, run_group));
  if (!sim::simulating() && built.binaryVersion != 90) SKIP("this GPU is not of the H100's kind");
  check_group(Group::integers, integer_edges(), {INTEGER_INSTRUCTIONS(NAME)});
  check_group(Group::floats, real_edges(), {FLOAT_INSTRUCTIONS(NAME)});
  check_group(Group::doubles, real_edges(), {DOUBLE_INSTRUCTIONS(NAME)});
  if (built.ptxVersion >= 80) check_group(Group::sm_80, real_edges(), {SM_80_INSTRUCTIONS(NAME)});
  if (built.ptxVersion >= 90) {
    check_group(Group::sm_90, integer_edges(), {SM_90_INSTRUCTIONS(NAME)});
  }
}

__global__ void set_if_below_one(float* out) {
  asm("set.lt.f32.f32 %0, %1, 1.0;"
      : "=f"(out[threadIdx.x])
      : "f"(static_cast<float>(threadIdx.x)));
}

TEST_CASE("in a kernel of its own, set writes 1.0f as the manual says") {
  CHECK(result_of(set_if_below_one, 1, 2, 2) == std::vector{1.0F, 0.0F});
}

__global__ void just_below_the_smallest_normal(const unsigned* in, unsigned* out) {
  const double wide = __hiloint2double(in[7], in[8]);
  asm("mul.rn.ftz.f32 %0, %1, %2;" : "=r"(out[0]) : "r"(in[0]), "r"(in[1]));
  asm("mul.rn.ftz.f32 %0, %1, %2;" : "=r"(out[1]) : "r"(in[2]), "r"(in[3]));
  asm("fma.rn.ftz.f32 %0, %1, %2, %2;" : "=r"(out[2]) : "r"(in[4]), "r"(in[0]));
  asm("div.rn.ftz.f32 %0, %1, %2;" : "=r"(out[3]) : "r"(in[5]), "r"(in[6]));
  asm("cvt.rn.ftz.f32.f64 %0, %1;" : "=r"(out[4]) : "d"(wide));
}

TEST_CASE("with .ftz, a result is rounded to 24 bits and then flushed") {
  // The results are the smallest normal float, less 2^-24, 2^-46, 2^-30, 2^-24 and 2^-24 of it.
  const gpu::Buffer in(std::vector<unsigned>{0x00800000, 0x3f7fffff, 0x00800001, 0x3f7ffffe,
                                             0xb0800000, 0x00ffffff, 0x40000000, 0x380fffff,
                                             0xe0000000});
  const gpu::Buffer<unsigned> out(5);
  just_below_the_smallest_normal<<<1, 1>>>(in.data(), out.data());
  CHECK(out.to_host() == std::vector<unsigned>{0, 0x00800000, 0x00800000, 0, 0});
}

}  // namespace instructions
