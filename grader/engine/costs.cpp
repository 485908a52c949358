#include "grader/engine/costs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "formats/text_file.hpp"
#include "sim/explain/estimate.hpp"
#include "sim/explain/lane_map.hpp"
#include "sim/explain/source.hpp"

namespace marking {
namespace {

/// The count that says which line is to blame.
std::uint64_t sim::Counts::* count_behind(Metric metric) {
  if (metric == Metric::load_sectors) return &sim::Counts::load_sectors;
  if (metric == Metric::store_sectors) return &sim::Counts::store_sectors;
  return &sim::Counts::warp_instructions;
}

std::string_view explain_bound(std::string_view bound) {
  if (bound == "latency") return "waiting: a few warps have a long chain of steps to go through";
  if (bound == "launches")
    return "starting kernels and blocks: there are many, with little to do in each";
  if (bound == "instructions") return "the instructions of the busiest multiprocessor";
  if (bound == "atomics") return "atomics that queue for one address";
  if (bound == "shared memory") return "shared memory and shuffles";
  return "moving data";
}

std::string launch_text(const sim::Profile& profile, const sim::KernelProfile& kernel) {
  const auto first = std::ranges::find_if(profile.operations, [&](const sim::Operation& operation) {
    return operation.kind == sim::OperationKind::launch &&
           &profile.kernels[operation.kernel] == &kernel;
  });
  return fmt::format("{}<<<{}, {}>>> ran {}, with {:.1f} of 32 lanes active on average.\n",
                     sim::short_name(kernel.name), first->grid.count(), first->block.count(),
                     kernel.launches == 1 ? "once" : fmt::format("{} times", kernel.launches),
                     kernel.counts.active_lanes());
}

std::string costliest_line_text(const sim::KernelProfile& kernel, Metric metric) {
  const auto count = count_behind(metric);
  if (kernel.counts.*count == 0) return {};
  const sim::LineCounts& line = *std::ranges::max_element(
      kernel.lines, {}, [&](const sim::LineCounts& each) { return each.counts.*count; });
  const bool by_instructions = count == &sim::Counts::warp_instructions;
  std::string text = fmt::format("{} has {}% of its {}", sim::place(line.source),
                                 100 * (line.counts.*count) / (kernel.counts.*count),
                                 name_of(by_instructions ? Metric::warp_instructions : metric));
  if (by_instructions) {
    text += fmt::format(", at {:.1f} lanes", line.counts.active_lanes());
  } else {
    text += fmt::format(", where {} could hold the same bytes",
                        metric == Metric::load_sectors ? line.counts.ideal_load_sectors
                                                       : line.counts.ideal_store_sectors);
  }
  return fmt::format("{}:\n    {}\n", text, sim::source_text(line.source));
}

}  // namespace

std::string_view name_of(Metric metric) {
  constexpr std::string_view names[] = {"modelled time", "warp instructions", "load sectors",
                                        "store sectors", "kernel launches"};
  return names[static_cast<int>(metric)];
}

double cost_of(const sim::Profile& profile, Metric metric) {
  if (metric == Metric::time) {
    return std::round(sim::estimate(profile, multiprocessors).seconds * 1e7) / 10;
  }
  if (metric == Metric::launches) return static_cast<double>(profile.launches());
  return static_cast<double>(profile.counts().*count_behind(metric));
}

std::string cost_text(double cost, Metric metric) {
  if (metric == Metric::time) return fmt::format("{:.1f} us", cost);
  return fmt::format("{}", fmt::group_digits(static_cast<std::uint64_t>(cost)));
}

std::string blame(const sim::Profile& profile, Metric metric) {
  const sim::KernelProfile* kernel = profile.busiest_kernel();
  if (kernel == nullptr) return {};
  std::string text = launch_text(profile, *kernel);
  if (metric == Metric::launches) return text;
  if (metric == Metric::time) {
    text += fmt::format("Most of the time goes to {}.\n",
                        explain_bound(sim::estimate(profile, multiprocessors).bound));
  }
  text += costliest_line_text(*kernel, metric);
  const bool lanes_idle = kernel->counts.active_lanes() < 31.5;
  return lanes_idle ? text + "\n" + sim::lane_map_text(*kernel) : text;
}

double allowance(const Lab& lab, const Costs& recorded, const Case& workload, Budget budget) try {
  return budget.margin * recorded.at(workload.name).at(std::string(name_of(budget.metric)));
} catch (const std::out_of_range&) {
  throw std::runtime_error(fmt::format(
      "{} has no {} for \"{}\". Record it: ./course check {} --record-budgets",
      lab.info.recorded.string(), name_of(budget.metric), workload.name, lab.info.name));
}

Costs read_costs(const Lab& lab) try {
  if (!std::filesystem::exists(lab.info.recorded)) return {};
  return nlohmann::json::parse(formats::read_file(lab.info.recorded)).get<Costs>();
} catch (const nlohmann::json::exception& error) {
  throw std::runtime_error(fmt::format("{}: {}", lab.info.recorded.string(), error.what()));
}

void write_costs(const Lab& lab, const Costs& costs) {
  formats::write_file(lab.info.recorded, nlohmann::json(costs).dump(2) + "\n");
}

}  // namespace marking
