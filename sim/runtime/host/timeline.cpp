#include "sim/runtime/host/timeline.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

namespace sim::runtime {
namespace {

/// Past either of these, a chain's oldest jobs are forgotten.
constexpr std::size_t most_jobs_in_chain = 4096;
constexpr std::uint64_t most_regions = 1 << 23;

std::uint64_t count_regions(const Job& job) {
  std::uint64_t count = 0;
  for (const std::vector<Region>& regions : job.footprint.regions) count += regions.size();
  return count;
}

std::optional<Overlap> overlap(const Job& job, const Footprint& other) {
  for (std::size_t use = 0; use < other.regions.size(); ++use) {
    for (std::size_t other_use = 0; other_use < other.regions.size(); ++other_use) {
      if (!Footprint::writes(use) && !Footprint::writes(other_use)) continue;
      if (Footprint::is_atomic(use) && Footprint::is_atomic(other_use)) continue;
      if (const auto address = first_shared(job.footprint.regions[use], other.regions[other_use])) {
        return Overlap{&job, *address, use, other_use};
      }
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Address> first_shared(const std::vector<Region>& a, const std::vector<Region>& b) {
  if (a.size() > b.size()) return first_shared(b, a);
  for (const Region& region : a) {
    const auto next = std::ranges::upper_bound(b, region.address, {}, &Region::end);
    if (next == b.end()) break;
    if (next->address < region.end()) return std::max(region.address, next->address);
  }
  return std::nullopt;
}

bool Moment::includes(const Moment& other) const {
  for (std::size_t chain = 0; chain < other.ticks.size(); ++chain) {
    if (other.ticks[chain] > tick(chain)) return false;
  }
  return true;
}

void Moment::join(const Moment& other) {
  ticks.resize(std::max(ticks.size(), other.ticks.size()));
  for (std::size_t chain = 0; chain < other.ticks.size(); ++chain) {
    ticks[chain] = std::max(ticks[chain], other.ticks[chain]);
  }
  time = std::max(time, other.time);
}

std::vector<Overlap> Timeline::overlaps(const Moment& moment, const Footprint& footprint) const {
  std::vector<Overlap> found;
  for (std::size_t chain = 0; chain < pending_.size(); ++chain) {
    for (const Job& job : std::views::reverse(pending_[chain])) {
      if (job.tick <= moment.tick(chain)) break;
      if (const auto one = overlap(job, footprint)) {
        found.push_back(*one);
        break;  // A wait for this one covers the earlier ones too.
      }
    }
  }
  return found;
}

void Timeline::spend(Moment& moment, Picoseconds time, Engine engine, double share) {
  Picoseconds& busy_until = busy_until_[static_cast<std::size_t>(engine)];
  busy_until = std::max(busy_until, moment.time) + std::chrono::round<Picoseconds>(time * share);
  moment.time = std::max(moment.time + time, busy_until);
}

void Timeline::add(Moment& moment, Job job) {
  // Any chain will do whose last job this one waits for. So there are only as many chains as jobs
  // that may run at once, however many streams come and go.
  std::size_t index = 0;
  while (moment.tick(index) != everything_.tick(index)) ++index;
  moment.ticks.resize(std::max(moment.ticks.size(), index + 1));
  job.tick = ++moment.ticks[index];
  everything_.join(moment);
  pending_.resize(everything_.ticks.size());
  if (count_regions(job) == 0) return;

  // A loop repeats its jobs, and whatever could meet the earlier one can meet the later.
  std::deque<Job>& chain = pending_[index];
  const auto repeat = std::find_if(
      chain.end() - std::min<std::ptrdiff_t>(std::ssize(chain), 16), chain.end(),
      [&](const Job& other) { return other.site == job.site && other.footprint == job.footprint; });
  if (repeat == chain.end()) {
    pending_regions_ += count_regions(job);
  } else {
    chain.erase(repeat);
  }
  chain.push_back(std::move(job));
  while (chain.size() > most_jobs_in_chain ||
         (chain.size() > 1 && pending_regions_ > most_regions)) {
    pending_regions_ -= count_regions(chain.front());
    chain.pop_front();
  }
}

void Timeline::wait_for(const Moment& moment) {
  host_.join(moment);
  for (std::size_t index = 0; index < pending_.size(); ++index) {
    for (auto& chain = pending_[index];
         !chain.empty() && chain.front().tick <= host_.tick(index);) {
      pending_regions_ -= count_regions(chain.front());
      chain.pop_front();
    }
  }
}

}  // namespace sim::runtime
