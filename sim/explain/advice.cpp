#include "sim/explain/advice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>

#include "sim/explain/estimate.hpp"
#include "support/text.hpp"

namespace sim {
namespace {

constexpr double least_gain = 1.15;
constexpr std::size_t most_findings = 3;

double ratio(double a, double b) { return b == 0 ? 1 : a / b; }
double real(std::uint64_t count) { return static_cast<double>(count); }

void scale(std::uint64_t& count, double factor) { count = static_cast<std::uint64_t>(real(count) * factor); }

void scale(Timing& timing, std::initializer_list<std::uint64_t Work::*> fields, double factor) {
  for (Work& work : timing.multiprocessors) {
    for (const auto field : fields) scale(work.*field, factor);
  }
}

class Adviser {
 public:
  Adviser(const Profile& profile, std::size_t kernel, std::uint32_t multiprocessors)
      : kernel_(profile.kernels[kernel]), multiprocessors_(multiprocessors) {
    std::map<std::string_view, double> bounds;
    std::map<std::string_view, double> bounds_if_full;
    for (const Operation& operation : profile.operations) {
      if (operation.kind != OperationKind::launch || operation.kernel != kernel) continue;
      launches_.push_back(&operation);
      const Estimate now = estimate(operation, multiprocessors);
      const Estimate full = estimate_if_full(operation.timing, multiprocessors);
      advice_.seconds += now.seconds;
      advice_.seconds_if_full += full.seconds;
      bounds[now.bound] += now.seconds;
      bounds_if_full[full.bound] += full.seconds;
      starting_ += estimate({.from_graph = operation.from_graph}, multiprocessors).seconds;
      if (now.seconds >= estimate(*longest_, multiprocessors).seconds || launches_.size() == 1) longest_ = &operation;
    }
    advice_.leaves_card_idle = longest_->grid.count() < longest_->timing.block_slots &&
                               advice_.seconds > 2 * advice_.seconds_if_full;
    const auto& spent = advice_.leaves_card_idle ? bounds_if_full : bounds;
    if (!spent.empty()) advice_.bound = std::ranges::max_element(spent, {}, [](const auto& one) { return one.second; })->first;
  }

Advice run() {
    if (kernel_.lines.empty()) return advice_;
    find_divergence();
    find_uncoalesced(Cause::uncoalesced_loads, "loads", &Counts::load_sectors, &Counts::ideal_load_sectors);
    find_uncoalesced(Cause::uncoalesced_stores, "stores", &Counts::store_sectors, &Counts::ideal_store_sectors);
    find_bank_conflicts();
    find_queued_atomics();
    find_imbalance();
    std::ranges::stable_sort(advice_.findings, std::greater(), &Finding::gain);
    // These two may be the input's doing, so they do not push out the kernel's own.
    advice_.findings.resize(std::min(advice_.findings.size(), most_findings));
    if (kernel_.launches >= 8 && starting_ > advice_.seconds / 3) {
 find_many_launches();
} else {
 find_few_threads();
}
    return advice_;
  }

 private:
  /// How much faster a full card would be after this change to each launch.
  double gain_from(const std::function<void(Timing&, const Counts&)>& change) const {
    double seconds = 0;
    for (const Operation* launch : launches_) {
      Timing timing = launch->timing;
      change(timing, launch->counts);
      seconds += estimate_if_full(timing, multiprocessors_).seconds;
    }
    return ratio(advice_.seconds_if_full, seconds);
  }

  const LineCounts& worst_line(const std::function<std::uint64_t(const Counts&)>& cost) const {
    return *std::ranges::max_element(kernel_.lines, {}, [&](const LineCounts& line) { return cost(line.counts); });
  }

  const SourceLine& busiest_line() const { return worst_line(&Counts::warp_instructions).source; }
  const SourceLine& launch_line() const { return kernel_.launched_at.line != 0 ? kernel_.launched_at : busiest_line(); }

  void add(Finding finding) {
    if (finding.gain >= least_gain) advice_.findings.push_back(std::move(finding));
  }

  void find_divergence() {
    const LineCounts& line = worst_line([](const Counts& counts) { return (32 * counts.warp_instructions) - counts.lane_instructions; });
    const double gain = gain_from([](Timing& timing, const Counts& counts) {
      const double share = counts.active_lanes() / 32;
      scale(timing, {&Work::instructions, &Work::integer_instructions, &Work::double_instructions, &Work::special_instructions}, share);
      scale(timing.block_cycles, share);
    });
    const bool has_short_warps = longest_->block.count() < 32;
    add({Cause::divergence, has_short_warps ? launch_line() : line.source, gain,
         has_short_warps ? fmt::format("A block of {} leaves most of its warp empty. Give it a multiple of 32 threads.", longest_->block.count())
         : fmt::format("{:.1f} of 32 lanes are active here, and the rest wait. Give neighbouring threads the same branch and loops of like length, or let a warp share each long loop.", line.counts.active_lanes()),
         "chapters/01_thread_per_row/README.md#what-the-idle-lanes-cost"});
  }

  void find_uncoalesced(Cause cause, const char* verb, std::uint64_t Counts::* sectors, std::uint64_t Counts::* fewest) {
    const LineCounts& line = worst_line([&](const Counts& counts) { return counts.*sectors - counts.*fewest; });
    const double excess = ratio(real(line.counts.*sectors), real(line.counts.*fewest));
    if (excess < 1.5) return;
    const double gain = gain_from([&](Timing& timing, const Counts& counts) {
      const std::uint64_t all = counts.load_sectors + counts.store_sectors;
      const std::uint64_t left = all - (counts.*sectors - counts.*fewest);
      scale(timing, {&Work::l1_passes, &Work::l2_ticks}, ratio(real(left), real(all)));
      scale(timing.dram_sectors, std::min(1.0, ratio(real(left), real(timing.dram_sectors))));
      scale(timing.block_cycles, ratio(real(left), real(all)));
    });
    add({cause, line.source, gain,
         fmt::format("This {} {} the sectors that its bytes need. Give neighbouring lanes neighbouring addresses: let threadIdx.x run along the array, or go through shared memory.", verb, support::times(excess)),
         "chapters/02_2d_grid/README.md#which-values-should-a-thread-take"});
  }

  void find_bank_conflicts() {
    const LineCounts& line = worst_line(&Counts::bank_conflicts);
    const double gain = gain_from([](Timing& timing, const Counts& counts) {
      Work all;
      for (const Work& work : timing.multiprocessors) all += work;
      scale(timing, {&Work::shared_passes}, 1 - std::min(1.0, real(counts.bank_conflicts) / real(all.shared_passes + 1)));
    });
    add({Cause::bank_conflicts, line.source, gain,
         fmt::format("Each access to shared memory takes {:.1f} more passes than it needs, because lanes meet in one bank. {}", ratio(real(line.counts.bank_conflicts), real(line.counts.shared_requests)),
                     line.counts.atomics > 0 ? "Combine within the warp first, or keep several copies." : "Pad each row by one word, or make the lanes' stride odd."),
         "chapters/05_sort_by_trip_count/README.md#optional-staging-wins-the-loads-back"});
  }

  void find_queued_atomics() {
    const LineCounts& line = worst_line([](const Counts& counts) { return counts.shared_requests == 0 ? counts.atomics : counts.atomics / 32; });
    add({Cause::queued_atomics, line.source, gain_from([](Timing& timing, const Counts&) { timing.hottest_atomic = 0; }),
         fmt::format("{} atomics queue for a few addresses. Combine in the warp or in shared memory first, and make one for each block.", support::amount(real(line.counts.atomics))),
         "chapters/02_2d_grid/README.md#step-4-a-few-blocks-per-row"});
  }

  void find_imbalance() {
    const Timing& timing = longest_->timing;
    const double over_mean = ratio(real(timing.longest_block) * real(longest_->grid.count()), real(timing.block_cycles));
    if (over_mean < 2.5) return;
    double balanced = starting_;
    for (const Operation* launch : launches_) {
      const double unfilled = std::max(1.0, ratio(real(launch->timing.block_slots), real(launch->grid.count())));
      Timing even = launch->timing;
      scale(even.block_cycles, unfilled);
      balanced += estimate_if_full(even, multiprocessors_).seconds;
    }
    add({Cause::imbalance, busiest_line(), ratio(advice_.seconds, balanced),
         fmt::format("The slowest block takes {} the mean, and the card waits for it. Give each block an equal share of the iterations, and not of the rows.", support::times(over_mean)),
         "chapters/08_even_split/README.md"});
  }

  void find_few_threads() {
    const std::uint64_t threads = longest_->grid.count() * longest_->block.count();
    const std::uint64_t room = std::uint64_t{multiprocessors_} * limits::threads_per_multiprocessor;
    const std::uint64_t at_once = std::min(threads, longest_->timing.block_slots * longest_->block.count());
    const auto is_imbalance = [](const Finding& finding) { return finding.cause == Cause::imbalance; };
    if (4 * at_once > room || std::ranges::any_of(advice_.findings, is_imbalance)) return;
    const double spread = advice_.seconds_if_full / gain_from([&](Timing& timing, const Counts&) {
      timing.block_slots = std::max(timing.block_slots, room / std::max<std::uint64_t>(longest_->block.count(), 32));
    });
    const double gain = ratio(advice_.seconds, starting_ + spread);
    if (gain < 1.5) return;
    add({Cause::few_threads, launch_line(), gain,
         fmt::format("{} threads run at once, where the card has room for {}. {}", support::amount(real(at_once)), support::amount(real(room)),
                     at_once < threads ? "Use larger blocks, or less shared memory or fewer registers in each." : "Unless the real input is larger, run the inner loop in parallel too."),
         "chapters/02_2d_grid/README.md#step-2-a-few-threads-per-row"});
  }

  void find_many_launches() {
    const double one_start = starting_ / real(kernel_.launches);
    add({Cause::many_launches, launch_line(), ratio(advice_.seconds, advice_.seconds - starting_ + one_start),
         fmt::format("Starting {} launches takes {} of the time. Move the loop into the kernel, or replay the launches from a graph.", kernel_.launches, support::percent(starting_ / advice_.seconds)),
         "chapters/06_kernels_vs_spin_wait/README.md"});
  }

  const KernelProfile& kernel_;
  std::uint32_t multiprocessors_;
  std::vector<const Operation*> launches_;
  const Operation none_ = {};
  const Operation* longest_ = &none_;
  double starting_ = 0;  ///< The time that it takes to start all the launches.
  Advice advice_;
};

}  // namespace

bool Advice::blames_lanes() const {
  return std::ranges::count(findings, Cause::divergence, &Finding::cause) > 0;
}

Advice advise(const Profile& profile, std::size_t kernel, std::uint32_t multiprocessors) {
  return Adviser(profile, kernel, multiprocessors).run();
}

}  // namespace sim
