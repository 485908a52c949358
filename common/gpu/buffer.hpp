#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "gpu/memory.hpp"

namespace gpu {

/// An array in device memory that frees itself.
template <class T>
class Buffer {
 public:
  Buffer() = default;

  /// Room for `size` elements, not initialised.
  explicit Buffer(std::size_t size) : size_(size) {
    void* memory = nullptr;
    if (size > 0) check(cudaMalloc(&memory, bytes()));
    data_.reset(static_cast<T*>(memory));
  }

  /// A copy of `host`.
  explicit Buffer(std::span<const T> host) : Buffer(host.size()) {
    if (size_ > 0) check(cudaMemcpy(data(), host.data(), bytes(), cudaMemcpyHostToDevice));
  }

  T* data() const { return data_.get(); }
  std::size_t size() const { return size_; }
  std::size_t bytes() const { return size_ * sizeof(T); }

  /// Copies the array into `host`, which has the same size.
  void copy_to(std::span<T> host) const {
    if (size_ > 0) check(cudaMemcpy(host.data(), data(), bytes(), cudaMemcpyDeviceToHost));
  }

  std::vector<T> to_host() const {
    std::vector<T> host(size_);
    copy_to(host);
    return host;
  }

  void poison() const { gpu::poison(data(), size_); }

 private:
  struct Free {
    void operator()(T* memory) const { cudaFree(memory); }
  };
  std::unique_ptr<T, Free> data_;
  std::size_t size_ = 0;
};

template <class T>
Buffer(const std::vector<T>&) -> Buffer<T>;

}  // namespace gpu
