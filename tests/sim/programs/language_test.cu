// What a learner writes inside one block. These tests pass on a GPU and on the simulator.

#include <cuda_fp16.h>

#include <cmath>

#include "sim/arrays.hpp"

namespace language {

constexpr unsigned all_lanes = 0xffffffff;

__global__ void number_threads(int* out) {
  const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  const unsigned id = block * blockDim.x * blockDim.y * blockDim.z + thread;
  out[id] = static_cast<int>(id);
}

TEST_CASE("threads and blocks in three dimensions, with a partial warp") {
  CHECK(result_of(number_threads, {2, 3, 2}, {5, 3, 3}, 540) == counting(540));
}

__global__ void shuffle(unsigned* out) {
  const unsigned lane = threadIdx.x;
  out[lane] = __shfl_sync(all_lanes, lane, 3, 8);
  out[32 + lane] = __shfl_up_sync(all_lanes, lane, 2, 16);
  out[64 + lane] = __shfl_down_sync(all_lanes, lane, 5);
  out[96 + lane] = static_cast<unsigned>(__shfl_xor_sync(all_lanes, 1.0 * lane, 1));
}

TEST_CASE("shuffles") {
  const std::vector out = result_of(shuffle, 1, 32, 128);
  for (unsigned lane = 0; lane < 32; ++lane) {
    CHECK(out[lane] == lane / 8 * 8 + 3);
    CHECK(out[32 + lane] == (lane % 16 < 2 ? lane : lane - 2));
    CHECK(out[64 + lane] == (lane + 5 < 32 ? lane + 5 : lane));
    CHECK(out[96 + lane] == (lane ^ 1));
  }
}

__global__ void vote(unsigned* out) {
  const unsigned lane = threadIdx.x;
  const unsigned odd = __ballot_sync(all_lanes, lane % 2 == 1);
  if (lane % 2 == 0) return;
  int alike = 0;
  const unsigned results[] = {odd,
                              __any_sync(odd, lane == 7) != 0 ? 1U : 0U,
                              __all_sync(odd, lane > 1) != 0 ? 1U : 0U,
                              __match_any_sync(odd, lane / 8),
                              __match_all_sync(odd, lane % 2, &alike),
#if __CUDA_ARCH__ >= 800
                              __reduce_add_sync(odd, lane)};
#else
                              __popc(odd) * 16U};
#endif
  if (lane == 9) memcpy(out, results, sizeof results);
}

TEST_CASE("votes, match and reduce among some of the lanes") {
  CHECK(result_of(vote, 1, 32, 6) ==
        std::vector<unsigned>{0xaaaaaaaa, 1, 0, 0xaa00, 0xaaaaaaaa, 256});
}

__global__ void reverse_twice(int* out) {
  __shared__ int fixed[96];
  extern __shared__ int sized_at_launch[];
  const int id = static_cast<int>(threadIdx.x);
  fixed[id] = id;
  const int evens = __syncthreads_count(id % 2 == 0);
  sized_at_launch[id] = fixed[95 - id];
  const int any = __syncthreads_or(id == 95);
  const int all = __syncthreads_and(id < 95);
  out[id] = evens == 48 && any != 0 && all == 0 ? sized_at_launch[95 - id] : -1;
}

TEST_CASE("static and dynamic shared memory, and barriers that count") {
  CHECK(result_of(reverse_twice, 1, 96, 96, 96 * sizeof(int)) == counting(96));
}

__constant__ int primes[4] = {2, 3, 5, 7};
__constant__ int factor;
__device__ int visits = 100;
__device__ int* visits_address = &visits;
__managed__ int shared_with_host = 5;

__global__ void use_variables(int* out) {
  int multiples[40];  // Indexed at run time, so it lives in local memory.
  for (int i = 0; i < 40; ++i) multiples[i * 7 % 40] = i * 7 % 40 * factor;
  out[threadIdx.x] = multiples[primes[threadIdx.x]];
  atomicAdd(visits_address, 1);
  atomicAdd(&shared_with_host, 10);
}

TEST_CASE("local, constant, device and managed variables") {
  int value = 11;
  gpu::check(cudaMemcpyToSymbol(factor, &value, sizeof value));
  shared_with_host += 1;
  // This call is NVIDIA's own even on the simulator, and must leave the variable where it is.
  CHECK(cudaGetErrorString(cudaErrorInvalidValue) == std::string("invalid argument"));
  CHECK(result_of(use_variables, 1, 4, 4) == std::vector{22, 33, 55, 77});
  gpu::check(cudaMemcpyFromSymbol(&value, visits, sizeof value));
  CHECK(value == 104);
  CHECK(shared_with_host == 46);
}

__host__ __device__ __noinline__ int fibonacci(int n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

struct Span {
  char tag;
  double begin;
  int end;
};

__device__ __noinline__ Span widen(Span span, int* calls) {
  ++*calls;
  return {span.tag, span.begin - 1, span.end + 1};
}

struct Shape {
  __device__ virtual int corners() const { return 0; }
};
struct Square : Shape {
  __device__ int corners() const override { return 4; }
};

__device__ __noinline__ int corners_of(const Shape* shape) { return shape->corners(); }
__device__ int twice(int x) { return 2 * x; }
__device__ int negated(int x) { return -x; }
__device__ int (*operations[2])(int) = {twice, negated};

__global__ void call(int* out) {
  const int lane = static_cast<int>(threadIdx.x);
  out[lane] = fibonacci(lane % 11);
  int calls = 0;
  const Span span = widen(widen({1, 1.0 * lane, lane}, &calls), &calls);
  out[32 + lane] = span.tag + span.end - static_cast<int>(span.begin) + calls;
  out[64 + lane] = operations[lane % 2](lane);
  const Shape circle;
  const Square square;
  out[96 + lane] = corners_of(lane % 3 == 0 ? &square : &circle);
}

TEST_CASE("recursion, structs by value, function pointers and virtual calls") {
  const std::vector out = result_of(call, 1, 32, 128);
  for (int lane = 0; lane < 32; ++lane) {
    CHECK(out[lane] == fibonacci(lane % 11));
    CHECK(out[32 + lane] == 7);
    CHECK(out[64 + lane] == (lane % 2 == 0 ? 2 * lane : -lane));
    CHECK(out[96 + lane] == (lane % 3 == 0 ? 4 : 0));
  }
}

__host__ __device__ int wander(int start) {
  int x = start;
  for (int step = 0; step < start; ++step) {
    // clang-format off
    switch ((x + step) % 9) {
      case 0: x += 7; break;
      case 1: x *= 3; break;
      case 2: continue;
      case 3: x ^= 21; [[fallthrough]];
      case 4: x /= 2; break;
      case 5: x %= 13; break;
      case 6: if (x > 200) return -x; break;
      default: x += step;
    }
    // clang-format on
    if (x % 31 == 0) break;
  }
  return x;
}

__global__ void wander_all(int* out) { out[threadIdx.x] = wander(static_cast<int>(threadIdx.x)); }

TEST_CASE("switch, break, continue and return in a ragged loop") {
  CHECK(result_of(wander_all, 1, 100, 100) == tabulate(100, wander));
}

constexpr int functions = 24;

template <class Real>
__host__ __device__ void evaluate(Real x, Real* out) {
  using namespace std;
  const Real y = 1 + x * x;
  const Real results[functions] = {sin(x),      cos(x),      tan(x),    sin(y * 65536), atan2(x, y),
                                   asin(x / y), exp(x),      exp2(x),   expm1(x),       log(y),
                                   log2(y),     log1p(y),    sqrt(y),   cbrt(x),        pow(y, x),
                                   hypot(x, y), tanh(x),     erf(x),    floor(x),       round(x),
                                   fmod(y, x),  ldexp(x, 5), tgamma(y), copysign(y, x)};
  memcpy(out, results, sizeof results);
}

template <class Real>
__host__ __device__ Real argument(unsigned lane) {
  return (static_cast<Real>(lane) - 15.5F) / 8;
}

template <class Real>
__global__ void evaluate_all(Real* out) {
  evaluate(argument<Real>(threadIdx.x), &out[std::size_t{threadIdx.x} * functions]);
}

template <class Real>
void check_maths(double tolerance) {
  const std::vector out = result_of(evaluate_all<Real>, 1, 32, std::size_t{32} * functions);
  for (unsigned lane = 0; lane < 32; ++lane) {
    double expected[functions];
    evaluate(argument<double>(lane), expected);
    for (int i = 0; i < functions; ++i) {
      CAPTURE(lane, i);
      CHECK(std::abs(out[lane * functions + i] - expected[i]) <= tolerance * std::abs(expected[i]));
    }
  }
}

TEST_CASE("the maths library") {
  check_maths<float>(1e-6);
  check_maths<double>(3e-15);
}

__global__ void approximate(float* out) {
  const float x = out[0] + 0.75F;
  const __half2 pair = __hfma2(__floats2half2_rn(x, 2), __float2half2_rn(2), __float2half2_rn(1));
  const float results[] = {__sinf(x),        __expf(x),         __logf(x),         rsqrtf(x),
                           __fdividef(1, x), __low2float(pair), __high2float(pair)};
  memcpy(out, results, sizeof results);
}

TEST_CASE("fast intrinsics and half precision") {
  const std::vector out = result_of(approximate, 1, 1, 7);
  const double x = 0.75;
  const double expected[] = {
      std::sin(x), std::exp(x), std::log(x), 1 / std::sqrt(x), 1 / x, 2.5, 5};
  for (int i = 0; i < 7; ++i) CHECK(std::abs(out[i] - expected[i]) < 2e-6);
}

struct Mixed {
  char small;
  short medium;
  float4 wide;
  bool flag;
};

__global__ void unpack(char first, Mixed mixed, double last, float4* out) {
  const float sum = mixed.wide.x + mixed.wide.w + static_cast<float>(last);
  *out = make_float4(first, mixed.small, mixed.medium, mixed.flag ? sum : 0);
}

TEST_CASE("arguments of mixed sizes and alignments") {
  const gpu::Buffer<float> out(4);
  unpack<<<1, 1>>>(1, {2, -3, {4, 0, 0, 5}, true}, 6, reinterpret_cast<float4*>(out.data()));
  CHECK(out.to_host() == std::vector<float>{1, 2, -3, 15});
}

}  // namespace language
