#include "sim/probes/doubts.hpp"

#include <algorithm>

namespace sim::machine {
namespace {

constexpr Address word_bytes = 4;
constexpr std::size_t max_words = 1 << 16;

}  // namespace

// A doubt past the 64th has no label, and so is never cleared.
Labels Doubts::label_of(const HazardKey& key) {
  const std::size_t index = std::ranges::find(keys_, key) - keys_.begin();
  if (index == 64) return 0;
  if (index == keys_.size()) keys_.push_back(key);
  return Labels{1} << index;
}

Labels Doubts::note(const HazardKey& key) {
  const Labels label = label_of(key);
  (is_following_ ? seen_again_ : raised_) |= label;
  return label;
}

void Doubts::raise(const HazardKey& key, int lane, unsigned elements) {
  const Labels label = note(key);
  if (!is_following_) return;
  for (const int element : EachLane(elements)) fresh_[element][lane] |= label;
}

void Doubts::raise_late(const HazardKey& key, Region physical, std::uint32_t writer,
                        std::uint32_t from, std::uint32_t until) {
  const Labels label = note(key);
  if (early_reads_.size() >= max_words) used_ |= label;
  if (is_following_ || (used_ & label) != 0) return;
  for (Address word = physical.address / word_bytes; word * word_bytes < physical.end(); ++word) {
    EarlyReads& reads = early_reads_[word];
    const bool has_one_writer = reads.labels == 0 || reads.writer == writer;
    reads = {reads.labels | label, has_one_writer ? writer : UINT32_MAX, std::min(reads.from, from),
             std::max(reads.until, until)};
  }
}

void Doubts::label_early_reads(const Request& request, std::uint32_t first_thread,
                               std::uint32_t time) {
  if (early_reads_.empty()) return;
  const std::uint32_t element_bytes = request.access->element_bytes;
  for (const int lane : EachLane(request.lanes)) {
    for (std::uint32_t at = 0; at < request.bytes; at += std::min(element_bytes, 4U)) {
      const auto found = early_reads_.find((request.physical_address(lane) + at) / word_bytes);
      if (found == early_reads_.end()) continue;
      const auto& [labels, writer, from, until] = found->second;
      if (writer != first_thread + lane && from <= time && time <= until) {
        fresh_[at / element_bytes][lane] |= labels;
      }
    }
  }
}

}  // namespace sim::machine
