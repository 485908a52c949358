#include "sim/probes/copies_in_flight.hpp"

#include <algorithm>
#include <functional>

namespace sim::machine {
namespace {

using Copy = CopiesInFlight::Copy;

constexpr std::uint64_t word_bytes = 4;
constexpr std::size_t max_copies = 1 << 16;  // More than fit into shared memory side by side.

void mark(const Copy& copy, std::uint8_t in_flight) {
  Segment& segment = *copy.segment;
  for (auto word = copy.offset / word_bytes; word * word_bytes < copy.offset + copy.bytes; ++word) {
    segment.words_in_flight += in_flight - segment.in_flight[word];
    segment.in_flight[word] = in_flight;
  }
}

}  // namespace

void CopiesInFlight::start(Quota& quota, const Copy& copy) {
  if (count_ == max_copies) return;
  Segment& segment = *copy.segment;
  if (segment.in_flight.empty()) {
    segment.in_flight = Storage<std::uint8_t>(quota, (segment.bytes / word_bytes) + 1);
  }
  by_thread_[copy.thread].push_back(copy);
  ++count_;
  mark(copy, 1);
}

void CopiesInFlight::commit(std::uint32_t thread) {
  for (Copy& copy : by_thread_[thread]) ++copy.age;
}

void CopiesInFlight::tie_to(Address barrier, std::uint32_t thread) {
  for (Copy& copy : by_thread_[thread]) {
    if (copy.barrier != 0) continue;
    copy.barrier = barrier;
    ++tied_;
  }
}

template <class Test>
std::vector<Copy> CopiesInFlight::end_where(std::vector<Copy>& copies, Test test) {
  const auto tail = std::ranges::partition(copies, std::not_fn(test));
  std::vector<Copy> ended(tail.begin(), tail.end());
  copies.erase(tail.begin(), tail.end());
  for (const Copy& copy : ended) {
    mark(copy, 0);
    tied_ -= copy.barrier != 0 ? 1 : 0;
  }
  count_ -= ended.size();
  return ended;
}

std::vector<Copy> CopiesInFlight::wait_for_groups(std::uint32_t thread, std::uint32_t age,
                                                  std::uint32_t line) {
  for (Copy& copy : by_thread_[thread]) {
    copy.wait_line = line;
    copy.was_committed = copy.age > 0;
  }
  return end_where(by_thread_[thread], [=](const Copy& copy) { return copy.age >= age; });
}

void CopiesInFlight::wait_for(Address barrier) {
  if (tied_ == 0) return;
  for (auto& [thread, copies] : by_thread_) {
    end_where(copies, [=](const Copy& copy) { return copy.barrier == barrier; });
  }
}

const Copy* CopiesInFlight::find(const Segment& segment, std::uint64_t offset) const {
  if (segment.in_flight[offset / word_bytes] == 0) return nullptr;
  for (const auto& [thread, copies] : by_thread_) {
    for (const Copy& copy : copies) {
      if (copy.segment == &segment && offset - copy.offset < copy.bytes) return &copy;
    }
  }
  return nullptr;
}

void CopiesInFlight::clear() {
  for (auto& [thread, copies] : by_thread_) end_where(copies, [](const Copy&) { return true; });
}

const char* advice_for(const Copy& copy) {
  if (copy.barrier != 0) return "Wait on the copy's barrier first.";
  if (copy.was_committed) {
    return "That wait lets the copy's group run on. Wait with a smaller count, which is how many "
           "of the newest groups may still be running.";
  }
  return "A wait covers only copies that were committed before it: copy, commit, wait, and then "
         "__syncthreads() if other threads read the data.";
}

}  // namespace sim::machine
