// What a program can say to the simulator, and hear from it.

#include <stdexcept>

#include "sim/explain/estimate.hpp"
#include "sim/programs/mistakes.cuh"

namespace session {

__global__ void copy_every_eighth(const int* in, int* out) {
  out[threadIdx.x] = in[threadIdx.x * 8];
}

__global__ void store_askew(int* out) {
  *reinterpret_cast<int*>(reinterpret_cast<char*>(out) + out[0] + 2) = 1;
}

/// Chooses the simulator, with its usual options.
struct OnSimulator {
  OnSimulator() {
    sim::choose_device(sim::DeviceChoice::sim);
    sim::configure(sim::scaled_to(4));
  }
};

TEST_CASE_METHOD(OnSimulator, "the choice of device holds for the whole process") {
  CHECK(sim::simulating());
  CHECK(sim::device_description().starts_with("simulator ("));
  CHECK_THROWS_AS(sim::choose_device(sim::DeviceChoice::gpu), std::runtime_error);
  CHECK_THROWS_AS(sim::parse_device_choice("cpu"), std::invalid_argument);
  CHECK(sim::parse_device_choice("auto") == sim::DeviceChoice::automatic);
}

TEST_CASE_METHOD(OnSimulator, "a recording holds each operation, and what a graph ran") {
  const gpu::Buffer in = zeros(256);
  const gpu::Buffer<int> out(32);
  sim::Recording recording;
  out.poison();
  copy_every_eighth<<<1, 32>>>(in.data(), out.data());
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  gpu::check(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
  copy_every_eighth<<<1, 32, 0, cudaStreamPerThread>>>(in.data(), out.data());
  gpu::check(cudaStreamEndCapture(cudaStreamPerThread, &graph));
  gpu::check(cudaGraphInstantiate(&executable, graph));
  gpu::check(cudaGraphLaunch(executable, nullptr));

  const sim::Profile profile = recording.take();
  REQUIRE(profile.operations.size() == 4);
  CHECK(profile.operations[0].kind == sim::OperationKind::fill);
  CHECK(profile.operations[0].bytes == 128);
  CHECK_FALSE(profile.operations[1].from_graph);
  CHECK(profile.operations[2].kind == sim::OperationKind::make_graph);
  CHECK(profile.operations[2].nodes == 1);
  CHECK(profile.operations[3].from_graph);
  REQUIRE(profile.kernels.size() == 1);
  CHECK(profile.kernels[0].name == "session::copy_every_eighth(int const*, int*)");
  CHECK(profile.counts().load_sectors == 64);
  CHECK(profile.counts().ideal_load_sectors == 8);
  CHECK(recording.take().operations.empty());
}

TEST_CASE_METHOD(OnSimulator, "a fault fails later calls until the recording is taken") {
  const gpu::Buffer out = zeros(32);
  sim::Recording recording;
  cudaError_t error = cudaSuccess;
  SECTION("a bad address") {
    copy_every_eighth<<<1, 32>>>(nullptr, out.data());
    error = cudaErrorIllegalAddress;
  }
  SECTION("a misaligned address") {
    store_askew<<<1, 1>>>(out.data());
    error = cudaErrorMisalignedAddress;
  }
  CHECK(cudaGetLastError() == cudaSuccess);
  CHECK(cudaDeviceSynchronize() == error);
  CHECK(cudaMemset(out.data(), 0, 4) == error);
  CHECK_FALSE(recording.take().clean());
  CHECK_NOTHROW(gpu::finish());
}

TEST_CASE_METHOD(OnSimulator, "an unsupported call stops with its name") {
  sim::Recording recording;
  cudaIpcMemHandle_t handle{};
  void* memory = nullptr;
  CHECK(cudaIpcOpenMemHandle(&memory, handle, 0) == cudaErrorNotSupported);
  const sim::Stop stop = recording.take().stop;
  CHECK(stop.kind == sim::StopKind::unsupported);
  CHECK(stop.message.find("cudaIpcOpenMemHandle") != std::string::npos);
}

TEST_CASE_METHOD(OnSimulator, "a refused launch is recorded with its reason") {
  sim::Recording recording;
  store_askew<<<dim3(1, 70000), 1>>>(nullptr);
  CHECK(cudaGetLastError() != cudaSuccess);
  const sim::Profile profile = recording.take();
  REQUIRE(profile.refusals.size() == 1);
  CHECK(profile.refusals[0].starts_with("store_askew: "));
  CHECK(profile.clean());
}

TEST_CASE_METHOD(OnSimulator, "a flushed cache makes the same launch slower") {
  const gpu::Buffer in = zeros(256);
  const gpu::Buffer<int> out(32);
  const auto seconds = [&] {
    sim::Recording recording;
    copy_every_eighth<<<1, 32>>>(in.data(), out.data());
    return sim::estimate(recording.take(), 4).seconds;
  };
  seconds();
  const double warm = seconds();
  sim::flush_cache();
  CHECK(seconds() > warm);
}

TEST_CASE_METHOD(OnSimulator, "memory from cudaMallocAsync is checked like any other") {
  const gpu::Buffer<int> out(32);
  const auto hazards_of_reading = [&](const int* scratch) {
    sim::Recording recording;
    copy_every_eighth<<<1, 32>>>(scratch, out.data());
    std::string kinds;
    for (const sim::Hazard& hazard : recording.take().hazards) kinds += sim::name_of(hazard.kind);
    return kinds;
  };
  const auto allocate = [](std::size_t bytes) {
    int* scratch = nullptr;
    gpu::check(cudaMallocAsync(&scratch, bytes, nullptr));
    return scratch;
  };
  constexpr std::size_t bytes_read = (31 * 8 + 1) * sizeof(int);

  // On a card the second round gets the first one's memory back from the pool, values and all.
  for (int round = 0; round < 2; ++round) {
    int* scratch = allocate(bytes_read);
    CHECK(hazards_of_reading(scratch) == "uninitialised-read");
    gpu::check(cudaMemsetAsync(scratch, 0, bytes_read));
    CHECK(hazards_of_reading(scratch).empty());
    gpu::check(cudaFreeAsync(scratch, nullptr));
    CHECK(hazards_of_reading(scratch) == "out-of-bounds");
    CHECK(cudaFreeAsync(scratch, nullptr) == cudaErrorInvalidValue);
    CHECK(cudaGetLastError() == cudaErrorInvalidValue);
  }
  for (const std::size_t too_few : {bytes_read - 1, std::size_t{0}}) {
    int* scratch = allocate(too_few);
    gpu::check(cudaMemsetAsync(scratch, 0, too_few));
    CHECK(hazards_of_reading(scratch) == "out-of-bounds");
    gpu::check(cudaFreeAsync(scratch, nullptr));
  }
}

__global__ void idle(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) continue;
}

TEST_CASE_METHOD(OnSimulator, "streams overlap in time as far as the machine has room") {
  cudaStream_t streams[2] = {};
  cudaEvent_t events[2] = {};
  for (cudaStream_t& stream : streams) gpu::check(cudaStreamCreate(&stream));
  for (cudaEvent_t& event : events) gpu::check(cudaEventCreate(&event));
  const auto time_of = [&](int blocks, cudaStream_t second) {
    gpu::check(cudaEventRecord(events[0]));
    for (cudaStream_t stream : {streams[0], second}) idle<<<blocks, 1, 0, stream>>>(100'000);
    gpu::check(cudaEventRecord(events[1]));
    float time = 0;
    CHECK(cudaEventElapsedTime(&time, events[0], events[1]) == cudaErrorNotReady);
    CHECK(cudaGetLastError() == cudaSuccess);
    gpu::check(cudaEventSynchronize(events[1]));
    gpu::check(cudaEventElapsedTime(&time, events[0], events[1]));
    return time;
  };
  CHECK(time_of(1, streams[1]) < 0.55 * time_of(1, streams[0]));
  CHECK(time_of(4, streams[1]) > 0.95 * time_of(4, streams[0]));
}

struct Row {
  const int* values;
};

__global__ void read_each(const Row* rows, int* out) {
  out[threadIdx.x] = *rows[threadIdx.x].values;
}

TEST_CASE_METHOD(OnSimulator,
                 "lanes that read from many allocations make one uncoalesced request") {
  std::vector<gpu::Buffer<int>> rows;
  const gpu::Buffer pointers(
      tabulate(32, [&](int) { return Row{rows.emplace_back(zeros(1)).data()}; }));
  const gpu::Buffer<int> out(32);
  sim::Recording recording;
  read_each<<<1, 32>>>(pointers.data(), out.data());
  const sim::Counts counts = recording.take().counts();
  CHECK(counts.load_requests == 2);
  CHECK(counts.load_sectors == 8 + 32);
  CHECK(counts.ideal_load_sectors == 8 + 4);
}

/// Reads two arrays twice. How often they evict each other depends on where they lie in the caches.
__global__ void add_twice(const int* a, const int* b, int size, long long* out) {
  long long sum = clock64();
  for (int i = static_cast<int>(threadIdx.x); i < 2 * size; i += static_cast<int>(blockDim.x)) {
    sum += a[i % size] + b[i % size];
  }
  out[threadIdx.x] = sum;
}

TEST_CASE_METHOD(OnSimulator, "after a flush, nothing that ran before changes the figures") {
  struct Figures {
    sim::Counts counts;
    std::uint64_t path_cycles = 0;
    std::uint64_t dram_sectors = 0;
    double seconds = 0;
    std::vector<long long> clocks;
  };
  const auto run_on = [](std::uint32_t multiprocessors) {
    constexpr int size = 1 << 16;
    sim::configure(sim::scaled_to(multiprocessors));
    const gpu::Buffer a = zeros(size);
    const gpu::Buffer b = zeros(size);
    const gpu::Buffer<long long> out(256);
    sim::Recording recording;
    sim::flush_cache();
    add_twice<<<1, 256>>>(a.data(), b.data(), size, out.data());
    const sim::Profile profile = recording.take();
    const sim::Timing& timing = profile.operations.at(0).timing;
    return Figures{profile.counts(), timing.path_cycles, timing.dram_sectors,
                   sim::estimate(profile, multiprocessors).seconds, out.to_host()};
  };

  const Figures first = run_on(2);
  for (const std::uint32_t in_between : {2, 33, 5}) {
    const gpu::Buffer<int> moves_later_allocations(in_between << 20);
    run_on(in_between);
    const Figures again = run_on(2);
    CHECK(again.counts == first.counts);
    CHECK(again.path_cycles == first.path_cycles);
    CHECK(again.dram_sectors == first.dram_sectors);
    CHECK(again.seconds == first.seconds);
    CHECK(again.clocks.front() == first.clocks.front());
  }
}

}  // namespace session
