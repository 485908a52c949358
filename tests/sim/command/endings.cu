// A program that ends in whichever way its argument names.

#include <sys/time.h>

#include <cassert>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>

__global__ void greet(int* numbers, int first) {
  numbers[threadIdx.x] = first + static_cast<int>(threadIdx.x);
  if (threadIdx.x == 1) printf("%s %d %.2f %5x|\n", "hello", numbers[1], 0.5, 255U);
}

__global__ void collide(int* numbers) {
  numbers[0] = static_cast<int>(threadIdx.x);  // Line 17.
}

__global__ void insist(const int* numbers) {
  assert(numbers[0] == 0);  // Line 21.
}

__global__ void wander(int* numbers) {
  for (unsigned step = 0;; ++step) atomicAdd(numbers, static_cast<int>(step));  // Line 25.
}

int main(int argc, char** argv) {
  const std::string ending = argc > 1 ? argv[1] : "";
  int* numbers = nullptr;
  cudaMalloc(&numbers, 32 * sizeof(int));
  greet<<<1, 32>>>(numbers, 41);
  cudaDeviceSynchronize();
  if (ending == "exit") std::exit(7);
  if (ending == "crash") std::raise(SIGKILL);
  if (ending == "hazard") collide<<<1, 32>>>(numbers);
  if (ending == "assert") insist<<<1, 1>>>(numbers);
  if (ending == "endless") wander<<<1, 1>>>(numbers);
  if (ending == "unsupported") cudaDeviceEnablePeerAccess(1, 0);  // Line 39.
  if (ending == "interrupted") {
    std::signal(SIGVTALRM, [](int) { std::raise(SIGINT); });
    const itimerval soon = {{}, {0, 100'000}};  // Of the processor's time, which the launch takes.
    setitimer(ITIMER_VIRTUAL, &soon, nullptr);
    wander<<<1, 1>>>(numbers);
  }
  if (ending == "late") {
    static int* kept = numbers;
    std::atexit([] { collide<<<1, 32>>>(kept); });
  }
  return cudaDeviceSynchronize() == cudaErrorAssert ? 3 : 0;
}
