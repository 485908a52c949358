// Kernels as every textbook has them, which the course's lessons do not. It needs only nvcc, so any
// version of the simulator can run it. `textbook PREFIX` runs the programs whose names start so.

#include "bench.cuh"
#include "classics.cuh"
#include "held_out.cuh"
#include "probes.cuh"

int main(int argc, char** argv) {
  cudaDeviceProp card{};
  if (cudaGetDeviceProperties(&card, 0) != cudaSuccess) {
    std::puts("this needs a GPU, or the simulator");
    return 1;
  }
  is_simulated = std::string(card.name) == "warploops simulator";
  for (const Program& program : programs) {
    if (argc > 1 && !program.name.starts_with(argv[1])) continue;
    program.run();
    std::printf("%s %g %g\n", program.name.c_str(), event_seconds, processor_seconds);
    std::fflush(stdout);
    for (; !allocations.empty(); allocations.pop_back()) cudaFree(allocations.back());
  }
  return cudaDeviceSynchronize() == cudaSuccess && cudaGetLastError() == cudaSuccess ? 0 : 1;
}
