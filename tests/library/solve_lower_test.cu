#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <warploops/solve_lower.cuh>

#ifdef WARPLOOPS_HAS_CUBLAS
#include <cublas_v2.h>
#endif

#include "gpu/buffer.hpp"
#include "library/triangular_systems.hpp"
#include "problems/stages/read_triangle.cuh"
#include "sim/runtime/session.hpp"

namespace {

namespace solve = warploops::detail::solve;
using triangular::Side;
using triangular::System;
using triangular::well_conditioned;
using warploops::solve_lower;

/// Large enough for every role: two TRSV blocks invert, and the last one's tile is not full.
constexpr int all_roles = (solve::early_rows + 2) * solve::tile_size - 28;

/// In units of epsilon.
constexpr double allowed_error = 2;

/// A copy of `values` that starts `offset` floats into its allocation, and ends with it.
gpu::Buffer<float> shifted(std::vector<float> values, int offset) {
  values.insert(values.begin(), offset, NAN);
  return gpu::Buffer(values);
}

/// One call, with its inputs and its poisoned scratch memory on the device.
struct Call {
  const System& system;
  int offset;
  gpu::Buffer<float> matrix = shifted(system.entries, offset);
  gpu::Buffer<float> b = shifted(system.b, offset);
  gpu::Buffer<float> x{b.size()};
  gpu::Buffer<char> scratch;

  explicit Call(const System& solved, int floats = 0) : system(solved), offset(floats) {
    std::size_t bytes = 0;
    gpu::check(solve_lower(nullptr, bytes, nullptr, system.n, system.stride, nullptr, nullptr));
    scratch = gpu::Buffer<char>(bytes + offset);
    scratch.poison();
    x.poison();
    gpu::finish();
  }

  void start(const gpu::Buffer<float>& into, cudaStream_t stream = nullptr) const {
    std::size_t bytes = scratch.size() - offset;
    gpu::check(solve_lower(scratch.data() + offset, bytes, matrix.data() + offset, system.n,
                           system.stride, b.data() + offset, into.data() + offset, stream));
  }

  std::vector<float> run(const gpu::Buffer<float>& into) const {
    start(into);
    const std::vector<float> all = into.to_host();
    return {all.begin() + offset, all.end()};
  }
};

std::vector<float> solution(const System& system, int offset = 0) {
  const Call call(system, offset);
  return call.run(call.x);
}

double error(const System& system, int offset = 0) {
  return triangular::backward_error(system, solution(system, offset), system.n);
}

}  // namespace

/// What a TRSV block makes of the first tile: whether it would use the inverse, whether it accepts
/// its answer, and whether it accepts one in which a single unknown is off in its fifth digit.
__global__ void __launch_bounds__(solve::block_size)
    judge_inverse(solve::Matrix matrix, const float* b, int* verdicts) {
  __shared__ solve::Workspace shared;
  auto& [triangle, sums] = shared;
  const solve::Equations equations = solve::load_equations(matrix, b, 0);
  triangle.fill(equations);
  const float tolerance = solve::find_tolerance(equations.below, sums[1]);
  const solve::Tile y = solve::invert(triangle, equations.below);
  const bool worth = solve::is_well_conditioned(y, sums[0]);
  const solve::Sum side = {equations.b, fabsf(equations.b)};
  const float x =
      solve::apply_inverse(y, equations.diagonal, 1 / equations.diagonal, equations.b, sums[1]);
  const bool right = solve::residual_is_small(x, equations, side, tolerance, sums[0]);
  const float off = solve::own_row() == 77 ? x * 1.0001F : x;
  const bool fooled = solve::residual_is_small(off, equations, side, tolerance, sums[0]);
  if (threadIdx.x > 0) return;
  verdicts[0] = worth;
  verdicts[1] = right;
  verdicts[2] = fooled;
}

// A broken inverse would show in no answer, since substitution would step in every time.
TEST_CASE("the fast path is taken on a well-conditioned tile only, and its check is strict") {
  const auto judge = [](const triangular::Family& family) {
    System system = triangular::make(family, 1024);
    system.b.assign(system.n, 1);
    const Call call(system);
    const gpu::Buffer<int> verdicts(3);
    judge_inverse<<<1, solve::block_size>>>({call.matrix.data(), system.n, system.n}, call.b.data(),
                                            verdicts.data());
    return verdicts.to_host();
  };
  CHECK(judge(well_conditioned) == std::vector{1, 1, 0});
  CHECK(judge(triangular::ill_conditioned[0])[0] == 0);
}

TEST_CASE("solve_lower solves every size around the edges of a lane, a warp and a tile") {
  const int n = GENERATE(1, 2, 3, 4, 5, 16, 17, 127, 128, 129, 256, 257, 385, all_roles, 1153);
  CAPTURE(n);
  CHECK(error(triangular::make(well_conditioned, n)) < allowed_error);
}

TEST_CASE("solve_lower gives the same bits for any stride and alignment") {
  const auto [padding, offset] = GENERATE(table<int, int>({{4, 0}, {1, 0}, {0, 1}, {7, 3}}));
  CAPTURE(padding, offset);
  static const auto expected = solution(triangular::make(well_conditioned, all_roles));
  const System system = triangular::make(well_conditioned, all_roles, Side::random, padding);
  CHECK(solution(system, offset) == expected);
}

TEST_CASE("solve_lower is backward stable on ill-conditioned matrices") {
  const auto family = GENERATE(from_range(triangular::ill_conditioned));
  const Side side = GENERATE(Side::random, Side::from_small_x);
  CAPTURE(family.name, side);
  CHECK(error(triangular::make(family, all_roles, side)) < allowed_error);
}

TEST_CASE("solve_lower holds sparse rows to the smaller error that substitution leaves there") {
  const Side side = GENERATE(Side::random, Side::from_small_x);
  CHECK(error(triangular::make(triangular::bidiagonal, all_roles, side)) < 0.8);
}

TEST_CASE("solve_lower keeps the rows before a NaN, an infinity or a zero pivot") {
  const int row = GENERATE(70, all_roles - 130);
  System system = triangular::make(well_conditioned, all_roles);
  SECTION("zero pivot") { system.at(row, row) = 0; }
  SECTION("infinite entry") { system.at(row, row - 9) = INFINITY; }
  SECTION("the NaN whose bits are all set") { std::memset(&system.b[row], 0xff, sizeof(float)); }
  const std::vector<float> x = solution(system);
  CHECK(triangular::backward_error(system, x, row) < allowed_error);
  CHECK(std::none_of(x.begin() + row, x.end(), [](float value) { return std::isfinite(value); }));
}

TEST_CASE("solve_lower does not take an unknown of zero for one that is not yet published") {
  System system = triangular::make(well_conditioned, all_roles);
  system.b.assign(all_roles, 0);
  CHECK(solution(system) == system.b);
}

TEST_CASE("solve_lower gives the same bits however it is run") {
  const System system = triangular::make(well_conditioned, all_roles);
  static const std::vector<float> expected = solution(system);
  const Call call(system);

  SECTION("in place") { CHECK(call.run(call.b) == expected); }

  SECTION("with blocks that start in reverse, on one multiprocessor") {
    const sim::Options usual = sim::options();
    sim::Options awkward = usual;
    awkward.block_order = sim::BlockOrder::reverse;
    awkward.multiprocessors = 1;
    sim::configure(awkward);
    CHECK(call.run(call.x) == expected);
    sim::configure(usual);
  }

  cudaStream_t streams[2];
  for (auto& stream : streams) gpu::check(cudaStreamCreate(&stream));

  SECTION("on two streams at once") {
    const Call other(system);
    call.start(call.x, streams[0]);
    other.start(other.x, streams[1]);
    CHECK(call.x.to_host() == expected);
    CHECK(other.x.to_host() == expected);
  }

  SECTION("from a graph, twice") {
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t replay = nullptr;
    gpu::check(cudaStreamBeginCapture(streams[0], cudaStreamCaptureModeGlobal));
    call.start(call.x, streams[0]);
    gpu::check(cudaStreamEndCapture(streams[0], &graph));
    gpu::check(cudaGraphInstantiate(&replay, graph));
    for (int run = 0; run < 2; ++run) {
      call.x.poison();
      gpu::check(cudaGraphLaunch(replay, streams[0]));
      CHECK(call.x.to_host() == expected);
    }
    gpu::check(cudaGraphExecDestroy(replay));
    gpu::check(cudaGraphDestroy(graph));
  }

  for (auto& stream : streams) gpu::check(cudaStreamDestroy(stream));
}

TEST_CASE("solve_lower refuses what it cannot solve, and writes nothing") {
  const System system = triangular::make(well_conditioned, 8);
  const Call call(system);
  const std::vector<float> before = call.x.to_host();
  void* scratch = call.scratch.data();
  std::size_t bytes = call.scratch.size();
  const float* matrix = call.matrix.data();
  const float* b = call.b.data();
  float* x = call.x.data();

  CHECK(solve_lower(scratch, bytes, matrix, -1, 8, b, x) == cudaErrorInvalidValue);
  CHECK(solve_lower(scratch, bytes, matrix, 8, 7, b, x) == cudaErrorInvalidValue);
  CHECK(solve_lower(scratch, bytes, matrix, 8, INT64_MAX / 8, b, x) == cudaErrorInvalidValue);
  CHECK(solve_lower(nullptr, bytes, matrix, INT32_MAX, INT32_MAX, b, x) == cudaErrorInvalidValue);
  CHECK(solve_lower(scratch, bytes, nullptr, 8, 8, b, x) == cudaErrorInvalidValue);
  CHECK(solve_lower(scratch, bytes, matrix, 8, 8, nullptr, x) == cudaErrorInvalidValue);
  CHECK(solve_lower(scratch, bytes, matrix, 8, 8, b, nullptr) == cudaErrorInvalidValue);
  CHECK(solve_lower(scratch, bytes, nullptr, 0, 0, nullptr, nullptr) == cudaSuccess);
  --bytes;
  CHECK(solve_lower(scratch, bytes, matrix, 8, 8, b, x) == cudaErrorInvalidValue);
  CHECK(call.x.to_host() == before);
}

TEST_CASE("solve_lower solves systems with more blocks than the card holds", "[gpu]") {
  if (sim::simulating()) SKIP("too large for the simulator");
  const System system = triangular::make(well_conditioned, GENERATE(6001, 8192));
  const std::vector<float> x = solution(system);
  CHECK(triangular::backward_error(system, x, system.n) < allowed_error);
  CHECK(solution(system) == x);
}

TEST_CASE("solve_lower leaves at most four times the residual that cuBLAS does", "[cublas]") {
#ifndef WARPLOOPS_HAS_CUBLAS
  SKIP("this build has no cuBLAS");
#else
  if (sim::simulating()) SKIP("cuBLAS needs a GPU");
  const auto family = GENERATE(from_range(triangular::ill_conditioned));
  const Side side = GENERATE(Side::random, Side::from_small_x);
  const int n = GENERATE(200, 2000);
  CAPTURE(family.name, side, n);
  const System system = triangular::make(family, n, side);
  const Call call(system);
  cublasHandle_t handle = nullptr;
  REQUIRE(cublasCreate(&handle) == CUBLAS_STATUS_SUCCESS);
  CHECK(cublasStrsv(handle, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT, n,
                    call.matrix.data(), n, call.b.data(), 1) == CUBLAS_STATUS_SUCCESS);
  CHECK(error(system) <= 4 * triangular::backward_error(system, call.b.to_host(), n));
  cublasDestroy(handle);
#endif
}

TEST_CASE("read_triangle reads every entry of the triangle") {
  const int n = GENERATE(1, 2, 3, 6, 9);
  for (int j = 0; j < n; ++j) {
    for (int i = j; i < n; ++i) {
      CAPTURE(n, i, j);
      System system = triangular::make(well_conditioned, n);
      system.at(i, j) = INFINITY;
      const gpu::Buffer matrix(system.entries);
      const gpu::Buffer sink(system.b);
      stages::read_triangle(matrix.data(), n, sink.data());
      CHECK(std::ranges::count(sink.to_host(), INFINITY) > 0);
    }
  }
}
