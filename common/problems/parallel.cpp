#include "problems/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <thread>
#include <vector>

namespace problems {

void in_parallel(int count, int piece, const std::function<void(int, int)>& body) {
  std::atomic<std::int64_t> next = 0;
  const auto take_pieces = [&] {
    for (std::int64_t begin = next.fetch_add(piece); begin < count; begin = next.fetch_add(piece)) {
      body(static_cast<int>(begin), static_cast<int>(std::min<std::int64_t>(begin + piece, count)));
    }
  };
  const int cores = static_cast<int>(std::thread::hardware_concurrency());
  std::vector<std::jthread> others;
  for (int thread = 1; thread < std::min(cores, count / piece); ++thread) {
    others.emplace_back(take_pieces);
  }
  take_pieces();
}

}  // namespace problems
