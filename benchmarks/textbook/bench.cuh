#pragma once

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <random>
#include <string>
#include <vector>

/// A program's name, and a function that sets it up and passes its launch to `measure`.
struct Program {
  std::string name;
  void (*run)();
};

inline std::vector<Program> programs;
inline std::vector<void*> allocations;
inline bool is_simulated = false;
inline double event_seconds = 0;
inline double processor_seconds = 0;

#define PROGRAM(set, name)                                                                 \
  static void run_##name();                                                                \
  static const bool has_##name = (programs.push_back({#set "/" #name, run_##name}), true); \
  static void run_##name()

__device__ inline int thread_index() {
  return static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
}

template <class T>
T* output(std::size_t count) {
  cudaMalloc(&allocations.emplace_back(), count * sizeof(T));
  return static_cast<T*>(allocations.back());
}

template <class T>
T* input(const std::vector<T>& values) {
  T* copy = output<T>(values.size());
  cudaMemcpy(copy, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  return copy;
}

/// Whole numbers from 0 up to `bound`, the same on every run.
template <class T>
T* random_input(std::size_t count, unsigned bound = 100) {
  std::mt19937 random(allocations.size());
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(random() % bound);
  return input(values);
}

inline int* permutation(int count) {
  std::vector<int> order(count);
  std::mt19937 random(1);
  for (int i = 0; i < count; ++i) std::swap(order[i] = i, order[random() % (i + 1)]);
  return input(order);
}

__global__ void empty_the_cache(const int4* memory, int* never) {
  if (memory[thread_index()].x == 1) *never = 1;
}

/// Finds the seconds between events around the launch, and the processor's seconds for it. A card
/// gives the median of 15, each with an empty L2 cache.
template <class Launch>
void measure(Launch launch) {
  constexpr int ballast = 16 << 20;
  int4* other = is_simulated ? nullptr : output<int4>(ballast);
  if (!is_simulated) cudaMemset(other, 0, ballast * sizeof(int4));
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  std::vector<float> times(is_simulated ? 1 : 15);
  const std::clock_t before = std::clock();
  for (float& milliseconds : times) {
    if (!is_simulated) empty_the_cache<<<ballast / 256, 256>>>(other, &other->y);
    cudaEventRecord(start);
    launch();
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    cudaEventElapsedTime(&milliseconds, start, stop);
  }
  processor_seconds = static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC;
  std::sort(times.begin(), times.end());
  event_seconds = times[times.size() / 2] / 1e3;
}
