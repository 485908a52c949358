#pragma once

#include <sys/mman.h>

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <new>
#include <span>
#include <utility>

namespace sim::machine {

/// A quota of host memory. All that a kernel can make grow is charged to one.
class Quota {
 public:
  void set_limit(std::uint64_t bytes) { limit_ = bytes; }

  std::uint64_t left() const { return used_ < limit_ ? limit_ - used_ : 0; }

  /// Throws `std::bad_alloc` past the limit.
  void charge(std::uint64_t bytes) {
    if (bytes > left()) throw std::bad_alloc();
    used_ += bytes;
  }
  void refund(std::uint64_t bytes) { used_ -= bytes; }

 private:
  std::uint64_t limit_ = 0;
  std::uint64_t used_ = 0;
};

/// Bytes charged to a quota for as long as this lives.
class Charge {
 public:
  Charge() = default;
  Charge(Quota& quota, std::uint64_t bytes) {
    quota.charge(bytes);
    quota_ = {&quota, Refund{bytes}};
  }

 private:
  struct Refund {
    std::uint64_t bytes;
    void operator()(Quota* quota) const { quota->refund(bytes); }
  };
  std::unique_ptr<Quota, Refund> quota_{nullptr, Refund{0}};
};

/// Large pages take a seventh of the time to come by, but a single touch costs 2 MiB.
enum class Pages : std::uint8_t { small, large };

inline void ask_for_large_pages(void* start, std::size_t bytes) {
  constexpr std::size_t large_page = 2 << 20;
  if (std::align(large_page, large_page, start, bytes) != nullptr)
    madvise(start, bytes, MADV_HUGEPAGE);
}

/// An array of plain values, charged to a quota, that starts as zeros, on a cache line's edge. It
/// comes from `calloc`, so the pages of a large one cost nothing until they are touched.
template <class T>
class Storage {
 public:
  Storage() = default;
  Storage(Quota& quota, std::uint64_t size)
      : Storage(size, Charge(quota, size * sizeof(T)), Pages::large) {}
  /// Without a charge, the owner has to pay for the part that it touches.
  explicit Storage(std::uint64_t size, Charge charge = {}, Pages pages = Pages::small)
      : charge_(std::move(charge)), size_(size) {
    constexpr std::size_t line = 64;
    std::size_t room = (size * sizeof(T)) + line;
    void* start = std::calloc(room, 1);
    if (start == nullptr) throw std::bad_alloc();
    memory_.reset(start);
    if (pages == Pages::large) ask_for_large_pages(start, room);
    data_ = static_cast<T*>(std::align(line, size * sizeof(T), start, room));
  }

  T* data() const { return data_; }
  std::uint64_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T& operator[](std::uint64_t index) const { return data_[index]; }
  std::span<T> span() const { return {data_, size_}; }

 private:
  struct Free {
    void operator()(void* memory) const { std::free(memory); }
  };
  Charge charge_;
  std::unique_ptr<void, Free> memory_;
  T* data_ = nullptr;
  std::uint64_t size_ = 0;
};

}  // namespace sim::machine
