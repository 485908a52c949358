// Each finding names its line, and is gone once the kernel does as it says.

#include "sim/explain/advice.hpp"
#include "sim/explain/estimate.hpp"
#include "sim/programs/mistakes.cuh"

namespace advice {

constexpr int size = 1 << 16;

__device__ int thread_index() { return static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x); }

__device__ __forceinline__ int churn(int value, int steps) {
  for (int i = 0; i < steps; ++i) value = value * value + i;  // churn
  return value;
}

template <class Launches>
sim::Advice advice_on(Launches launches) {
  sim::choose_device(sim::DeviceChoice::sim);
  sim::configure(sim::scaled_to(4));
  const gpu::Buffer array = zeros(2 * size);
  sim::Recording recording;
  sim::flush_cache();
  launches(array.data());
  const sim::Profile profile = recording.take();
  REQUIRE(profile.clean());
  return sim::advise(profile, 0, 4);
}

void check_cure(void (*slow)(int*), void (*cured)(int*), sim::Cause cause, std::string_view mark,
                int blocks = size / 256) {
  const auto findings_of = [&](void (*kernel)(int*)) {
    return advice_on([&](int* array) { kernel<<<blocks, 256>>>(array); });
  };
  const sim::Advice before = findings_of(slow);
  const sim::Advice after = findings_of(cured);
  INFO(sim::advice_text({}, before) << sim::advice_text({}, after));
  REQUIRE_FALSE(before.findings.empty());
  CHECK(before.findings[0].cause == cause);
  CHECK(is_marked(before.findings[0].source, mark));
  CHECK(before.blames_lanes() == (cause == sim::Cause::divergence));
  CHECK(after.findings.empty());
  CHECK(before.seconds > 1.15 * after.seconds);
}

template <Twin twin>
__global__ void one_in_eight_works(int* out) {
  const unsigned turn = twin == right ? threadIdx.x / 32 : threadIdx.x;
  out[thread_index()] = churn(thread_index(), turn % 8 == 0 ? 400 : 0);
}

template <Twin twin>
__global__ void read_columns(int* out) {
  const int from =
      twin == right ? thread_index() : thread_index() % 256 * 256 + thread_index() / 256;
  const int value = out[size + from];  // column
  out[thread_index()] = value;
}

template <Twin twin>
__global__ void write_columns(int* out) {
  const int to = twin == right ? thread_index() : thread_index() % 256 * 256 + thread_index() / 256;
  out[to] = 1;  // scatter
}

template <Twin twin>
__global__ void sum_rows_of_tile(int* out) {
  __shared__ int tile[32][twin == right ? 33 : 32];
  for (unsigned row = threadIdx.x / 32; row < 32; row += 8)
    tile[row][threadIdx.x % 32] = thread_index();
  __syncthreads();
  int sum = 0;
  for (unsigned k = threadIdx.x / 32; k < 32; k += 2) sum += tile[threadIdx.x % 32][k];  // bank
  out[thread_index()] = sum;
}

template <Twin twin>
__global__ void count_all(int* out) {
  atomicAdd(&out[twin == right ? thread_index() : thread_index() % 2], 1);  // queue
}

template <Twin twin>
__global__ void one_long_block(int* out) {
  out[thread_index()] = churn(thread_index(), twin == right ? 200 : blockIdx.x == 0 ? 6400 : 0);
}

TEST_CASE("advice names the cause and its line, and following it pays") {
  using enum sim::Cause;
  check_cure(one_in_eight_works<wrong>, one_in_eight_works<right>, divergence, "churn");
  check_cure(read_columns<wrong>, read_columns<right>, uncoalesced_loads, "column");
  check_cure(write_columns<wrong>, write_columns<right>, uncoalesced_stores, "scatter");
  check_cure(sum_rows_of_tile<wrong>, sum_rows_of_tile<right>, bank_conflicts, "bank");
  check_cure(count_all<wrong>, count_all<right>, queued_atomics, "queue");
  check_cure(one_long_block<wrong>, one_long_block<right>, imbalance, "churn", 32);
}

__global__ void work(int* out, int steps) { out[thread_index()] = churn(thread_index(), steps); }

TEST_CASE("advice on the launch: too few threads, and too many launches") {
  const sim::Advice few = advice_on([](int* out) { work<<<1, 64>>>(out, 20'000); });
  REQUIRE(few.findings.size() == 1);
  CHECK(few.findings[0].cause == sim::Cause::few_threads);
  CHECK(few.leaves_card_idle);

  const sim::Advice full = advice_on([](int* out) { work<<<64, 256>>>(out, 400); });
  CHECK(full.findings.empty());
  CHECK_FALSE(full.leaves_card_idle);

  const sim::Advice many = advice_on([](int* out) {
    for (int i = 0; i < 100; ++i) work<<<4, 256>>>(out, 1);
  });
  REQUIRE(many.findings.size() == 1);
  CHECK(many.findings[0].cause == sim::Cause::many_launches);
}

}  // namespace advice
