// Building and running a program through the library, as `course try` does.

#include "sim/command/build.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <future>

#include "sim/command/run.hpp"
#include "sim/explain/estimate.hpp"
#include "sim/toolchain/configured.hpp"

using Catch::Matchers::ContainsSubstring;
using support::Output;
using toolchain::Target;

namespace {

constexpr const char* timed_program = R"(
#include <cstdio>
#include <cstdlib>

__global__ void prepare(int* numbers) { numbers[threadIdx.x] = 0; }
__global__ void add(int* numbers) { atomicAdd(numbers, STEP); }

int main(int, char** argv) {
  int* numbers = nullptr;
  cudaEvent_t event;
  if (cudaMalloc(&numbers, 128) != cudaSuccess || cudaEventCreate(&event) != cudaSuccess) return 9;
  prepare<<<1, 32>>>(numbers);
  add<<<1, 32>>>(numbers);
  cudaEventRecord(event);
  for (int i = 0; i < std::atoi(argv[1]); ++i) add<<<1, 32>>>(numbers);
  cudaEventRecord(event);
  int sum = 0;
  cudaMemcpy(&sum, numbers, sizeof sum, cudaMemcpyDeviceToHost);
  std::printf("%d\n", sum);
}
)";

}  // namespace

TEST_CASE("one object serves two runs at once on the simulator, and a GPU") {
  const support::TemporaryFolder folder;
  const std::filesystem::path source = folder.write("timed.cu", timed_program);
  const std::filesystem::path object = folder.path() / "timed.o";
  const std::string simulated = folder.path() / "simulated";
  const std::string real = folder.path() / "real";
  CHECK_THAT(sim::command::compile(source, object, {}, Output::captured).output,
             ContainsSubstring("timed.cu(6): error"));
  REQUIRE(sim::command::compile(source, object, {"-DSTEP=2", "-arch", toolchain::architecture})
              .succeeded());
  REQUIRE(sim::command::link(object, simulated, Target::simulator).succeeded());
  REQUIRE(sim::command::link(object, real, Target::gpu).succeeded());

  const auto simulate = [&](const char* launches) {
    return sim::command::run_on_simulator({simulated, launches}, {}, Output::captured);
  };
  auto other = std::async(std::launch::async, simulate, "100");
  const auto [outcome, profile] = simulate("2");
  CHECK(outcome.output == "192\n");
  CHECK(profile.launches() == 4);
  CHECK(other.get().profile.launches() == 102);

  const sim::Profile timed = profile.timed_part();
  CHECK(timed.operations.size() == 2);
  REQUIRE(timed.kernels.size() == 1);
  CHECK(timed.kernels[0].name == "add(int*)");
  CHECK(3 * timed.counts().atomics == 2 * profile.counts().atomics);
  CHECK(sim::estimate(sim::Operation{.kind = sim::OperationKind::event}, 4).seconds == 0);

  // Without a card the program ends at its first call: it never falls back on the simulator.
  const support::Outcome on_gpu = support::run({{real, "2"}, Output::captured});
  CHECK((on_gpu.exit_code == 9 || on_gpu.output == "192\n"));
}
