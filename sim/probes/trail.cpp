#include "sim/probes/trail.hpp"

#include <algorithm>
#include <utility>

namespace sim::machine {
namespace {

constexpr std::uint64_t max_undo_bytes = 32 << 20;

std::uint64_t bytes_in(const Segment& segment, std::uint64_t word) {
  return std::min(bytes_per_word, segment.bytes - (word * bytes_per_word));
}

/// Turns a set into regions, and leaves it empty.
void take_regions(Touched& touched, Address base, std::vector<Region>& regions) {
  if (touched.used.empty()) return;
  const auto take = [&](std::uint64_t word) {
    append_regions(regions, base + (word * bytes_per_word), std::exchange(touched.words[word], 0));
  };
  const auto [first, last] = std::ranges::minmax(touched.used);
  constexpr std::uint64_t cost_of_sorting = 32;
  if (last - first < cost_of_sorting * touched.used.size()) {
    for (std::uint64_t word = first; word <= last; ++word) take(word);
  } else {
    std::ranges::sort(touched.used);
    std::ranges::for_each(touched.used, take);
  }
  touched.used.clear();
}

}  // namespace

inline void Trail::add(Segment& segment, Footprint::Use use, std::uint64_t word,
                       std::uint64_t bits) {
  std::uint64_t& known = segment.touched[use].words[word];
  if (known == 0) first_touch(segment, use, word);
  known |= bits;
}

void Trail::prepare(Segment& segment, Footprint::Use use) {
  Storage<std::uint64_t>& words = segment.touched[use].words;
  if (words.empty()) words = Storage<std::uint64_t>(quota_, words_for(segment.bytes));
}

void Trail::note(const Request& request) {
  const Access& access = *request.access;
  const auto use = static_cast<Footprint::Use>((access.kind != Access::load ? 1 : 0) +
                                               (access.scope != Scope::none ? 2 : 0));
  Segment& segment = *request.segment;
  if (request.pattern != Request::scattered) {
    note(segment, use, request.offset(first_lane(request.lanes)),
         std::uint64_t{request.bytes} * count_lanes(request.representatives()));
    return;
  }
  prepare(segment, use);
  const std::uint64_t bits = UINT64_MAX >> (bytes_per_word - request.bytes);
  for (const int lane : EachLane(request.lanes)) {
    const std::uint64_t offset = request.offset(lane);
    if (offset % bytes_per_word + request.bytes <= bytes_per_word) {
      add(segment, use, offset / bytes_per_word, bits << (offset % bytes_per_word));
    } else {
      note(segment, use, offset, request.bytes);
    }
  }
}

void Trail::note(Segment& segment, Footprint::Use use, std::uint64_t offset, std::uint64_t bytes) {
  prepare(segment, use);
  for_each_word(offset, bytes, [&](auto word, auto bits) { add(segment, use, word, bits); });
}

void Trail::first_touch(Segment& segment, Footprint::Use use, std::uint64_t word) {
  if (segment.touched[use].used.empty()) segments_.push_back(&segment);
  segment.touched[use].used.push_back(static_cast<std::uint32_t>(word));
  if (!Footprint::writes(use) || !(can_undo_ || is_rerun_)) return;

  const Touched& otherwise =
      segment
          .touched[use == Footprint::written ? Footprint::written_atomically : Footprint::written];
  if (!otherwise.words.empty() && otherwise.words[word] != 0) return;
  Overwritten& old = overwritten_.emplace_back();
  old.segment = &segment;
  old.word = word;
  old.marks = segment.written.word(word);
  std::copy_n(segment.data + (word * bytes_per_word), bytes_in(segment, word), old.bytes.begin());
  if (overwritten_.size() > max_undo_bytes / bytes_per_word) give_up();
}

Footprint Trail::finish() {
  Footprint footprint;
  std::ranges::sort(segments_, {}, &Segment::base);
  for (Segment* segment : std::exchange(segments_, {})) {
    for (std::size_t use = 0; use < footprint.regions.size(); ++use) {
      take_regions(segment->touched[use], segment->base, footprint.regions[use]);
    }
  }
  return footprint;
}

void Trail::swap() {
  for (auto& [segment, word, marks, bytes] : overwritten_) {
    std::swap_ranges(bytes.begin(), bytes.begin() + bytes_in(*segment, word),
                     segment->data + (word * bytes_per_word));
    segment->written.set(word, std::exchange(marks, segment->written.word(word)));
  }
}

}  // namespace sim::machine
