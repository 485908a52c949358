// Kernels as every textbook has them, which the course's lessons do not. It needs only nvcc, so any
// version of the simulator can run it. `textbook PREFIX` runs the programs whose names start so.

#include "bench.cuh"
#include "classics.cuh"
#include "held_out.cuh"
#include "probes.cuh"

int main(int argc, char** argv) {
  cudaDeviceProp card{};
  cudaGetDeviceProperties(&card, 0);
  is_simulated = std::string(card.name) == "warploops simulator";
  for (const Program& program : programs) {
    if (argc > 1 && program.name.rfind(argv[1], 0) != 0) continue;
    std::printf("%s", program.name.c_str());
    program.run();
    std::printf("\n");
    for (; !allocations.empty(); allocations.pop_back()) cudaFree(allocations.back());
  }
  return cudaDeviceSynchronize() == cudaSuccess && cudaGetLastError() == cudaSuccess ? 0 : 1;
}
