#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

/// A program with a mistake, and what the report on it has to say.
struct Mistake {
  const char* kind;   ///< "note: " first, for a note.
  const char* words;  ///< Of its advice. With `cured`, the program does as they say.
  bool (*run)(bool cured);
};

inline std::map<std::string, Mistake>& mistakes() {
  static std::map<std::string, Mistake> all;
  return all;
}

/// The body returns whether its answer is right. The report has to name each line that ends in a
/// comment with the mistake's name.
#define MISTAKE(name, kind, words)                                                       \
  static bool name(bool cured);                                                          \
  static const bool has_##name = mistakes().insert({#name, {kind, words, name}}).second; \
  static bool name(bool cured)

/// Device memory that starts as zeros.
class Ints {
 public:
  explicit Ints(std::size_t count) : bytes_(count * sizeof(int)) {
    cudaMalloc(&data_, bytes_);
    cudaMemset(data_, 0, bytes_);
    cudaDeviceSynchronize();
  }
  Ints(const Ints&) = delete;
  Ints& operator=(const Ints&) = delete;
  ~Ints() { cudaFree(data_); }

  operator int*() const { return data_; }
  int at(std::size_t index) const {
    int value = -1;
    cudaMemcpy(&value, data_ + index, sizeof value, cudaMemcpyDeviceToHost);
    return value;
  }

 private:
  int* data_ = nullptr;
  std::size_t bytes_;
};

__device__ inline int thread_index() {
  return static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
}

template <class = void>
__global__ void add(int* values, int count, int amount) {
  if (thread_index() < count) values[thread_index()] += amount;
}

template <class = void>
__global__ void number(int* values, int count) {
  if (thread_index() < count) values[thread_index()] = thread_index();
}
