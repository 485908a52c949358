#include "sim/runtime/work.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "sim/explain/estimate.hpp"
#include "sim/runtime/c_library.hpp"
#include "sim/runtime/failed_calls.hpp"
#include "sim/runtime/findings.hpp"
#include "sim/runtime/host/causes.hpp"
#include "sim/runtime/output.hpp"
#include "sim/runtime/progress.hpp"
#include "sim/runtime/registry.hpp"
#include "sim/runtime/signals.hpp"
#include "support/text.hpp"

namespace sim::runtime {
namespace {

int times_lowered = 0;

/// Kernels that run side by side can hand data over with atomics and fences, as blocks do.
bool may_shake_hands(const Footprint& a, const Footprint& b) {
  const auto signals = [](const Footprint& from, const Footprint& to) {
    const std::vector<Region>& flags = from.regions[Footprint::written_atomically];
    return first_shared(flags, to.regions[Footprint::read_atomically]) ||
           first_shared(flags, to.regions[Footprint::written_atomically]);
  };
  return a.has_fences && b.has_fences && (signals(a, b) || signals(b, a));
}

void report_overlap(const Job& job, const Overlap& overlap, bool from_graph) {
  const Job& other = *overlap.job;
  const Allocation* allocation = context().allocations.holding(overlap.address);
  Hazard hazard = {
      .kind = HazardKind::missing_wait,
      .source = job.site.line(),
      .other = other.site.line(),
      .message = support::sentence(fmt::format(
          "{} {} {}, which {} {}, and nothing makes it wait for that", job.name,
          Footprint::writes(overlap.other_use) ? "writes" : "reads",
          allocation == nullptr
              ? "device memory"
              : fmt::format("byte {} of {}", overlap.address - allocation->region.address,
                            describe(*allocation)),
          other.name, Footprint::writes(overlap.use) ? "writes" : "reads")),
      .advice = from_graph ? "Give the graph an edge between the two: in a capture, by an event."
                           : "They are in different streams. Put both in one, or record an event "
                             "after the first and have the second's stream wait for it with "
                             "cudaStreamWaitEvent. The default stream neither waits for a "
                             "non-blocking stream nor holds it up.",
      .other_role = "this may still be running"};
  if (other.is_nearly_done) {
    hazard.advice =
        "cudaMemcpy from ordinary host memory may return just before its last bytes "
        "arrive, and a non-blocking stream does not wait for them. "
        "cudaDeviceSynchronize does.";
  }
  const bool shakes_hands = may_shake_hands(job.footprint, other.footprint);
  if (shakes_hands) hazard.advice = "The two share atomics and have fences, which may order them.";
  report(hazard, other.is_nearly_done || shakes_hands ? Level::note : Level::hazard);
}

/// Remembers the job as the last writer of each allocation that it wrote to.
void note_writer(const Job& job, Writer writer) {
  const std::vector<Region>& regions = job.footprint.regions[Footprint::written];
  for (auto first = regions.begin(); first != regions.end();) {
    Allocation* allocation = context().allocations.holding(first->address);
    const Address end = allocation == nullptr ? first->end() : allocation->region.end();
    const auto last = std::ranges::lower_bound(first, regions.end(), end, {}, &Region::address);
    if (allocation != nullptr) {
      if (!allocation->writer.site && allocation->type == cudaMemoryTypeManaged) {
        context().guard.add_unwritten(*allocation);
      }
      writer.region = hull(*first, *std::prev(last));
      allocation->writer = writer;
    }
    first = last;
  }
}

void spend_time(const Operation& operation, Engine engine, Moment& moment) {
  const std::uint32_t multiprocessors = device().options().multiprocessors;
  const std::chrono::duration<double> time(estimate(operation, multiprocessors).seconds);
  const std::size_t in_use = operation.kind == OperationKind::launch
                                 ? operation.timing.multiprocessors.size()
                                 : multiprocessors;
  context().timeline.spend(moment, std::chrono::round<Picoseconds>(time), engine,
                           static_cast<double>(in_use) / multiprocessors);
}

void add_causes(LaunchReport& report, const LaunchCall& call) {
  if (!wants_notes()) report.notes.clear();
  for (std::vector<Hazard>* hazards : {&report.hazards, &report.notes}) {
    for (Hazard& hazard : *hazards) {
      add_cause(hazard, call, context().allocations,
                name_behind(pointer_to(hazard.touched.address)));
    }
  }
}

}  // namespace

GuardLowered::GuardLowered() {
  if (times_lowered++ == 0) context().guard.lower();
}

GuardLowered::~GuardLowered() {
  if (--times_lowered > 0) return;
  context().guard.raise();
  if (!context().guard.empty()) handle_faults();
}

void run(Launch launch, const std::vector<std::uint32_t>& parameter_sizes, CallSite site,
         Turn turn) {
  if (context().fault != cudaSuccess) return;  // An earlier node of the same graph ended early.
  launch.cold_cache = std::exchange(context().cold_cache, false);
  launch.limits = context().limits;
  start_progress();
  LaunchReport result = device().launch(launch);
  end_progress();
  // Observers keep this for each of what may be very many small launches.
  std::erase_if(result.timing.multiprocessors, [](const Work& work) { return work.blocks == 0; });
  context().fault = fault_for(result.stop.kind);
  if (context().observer != nullptr && context().observer->outlives_program()) result.launched_at = site.line();
 context().has_printed |= !result.output.empty();
  context().has_used_heap |= result.used_heap;
  add_causes(result, {site, launch, parameter_sizes});

  Job job = {fmt::format("the kernel `{}`", short_name(demangle(result.kernel))), site,
             std::move(result.footprint)};
  note_writer(job, {site, "kernel", {}, launch.grid.count() * launch.block.count()});
  spend_time({.from_graph = turn.from_graph, .timing = result.timing}, Engine::compute,
             turn.moment);
  record(std::move(job), turn);
  hold_output(result, turn.moment, site);
  launch_may_be_timed(site, turn.moment);
  report(result, turn.from_graph);
}

void check_order(const Job& job, Turn turn) {
  for (const Overlap& overlap : context().timeline.overlaps(turn.moment, job.footprint)) {
    report_overlap(job, overlap, turn.from_graph);
  }
}

void record(Job job, Turn turn) {
  program_goes_on();
  if (!device().options().checks) job.footprint = {};
  check_order(job, turn);
  context().guard.add(context().allocations, job.footprint);
  context().timeline.add(turn.moment, std::move(job));
}

void record(Job job, Operation operation, Engine engine, Turn turn) {
  operation.from_graph = turn.from_graph;
  if (device().options().checks) {
    note_writer(job, {job.site, operation.kind == OperationKind::fill ? "memset" : "copy"});
  }
  spend_time(operation, engine, turn.moment);
  record(std::move(job), turn);
  note(operation);
}

void note(const Operation& operation) {
  if (Observer* observer = context().observer) observer->moved(operation);
}

void wait_for(const Moment& moment) {
  if (!context().timeline.host().includes(moment)) {
    const GuardLowered lowered;
    context().timeline.wait_for(moment);
    if (!context().guard.empty()) {
      context().guard.clear_jobs();
      context().timeline.for_each_pending(
          [](const Job& job) { context().guard.add(context().allocations, job.footprint); });
    }
    flush_output();
  }
  require_no_fault();
}

void wait_for_device() { wait_for(context().timeline.everything()); }

bool has_ended(const Moment& moment) {
  struct Asked : Moment {};
  require_no_fault();
  the<Asked>().join(context().timeline.host());
  if (the<Asked>().includes(moment)) {
    wait_for(moment);
    return true;
  }
  the<Asked>().join(moment);
  return false;
}

}  // namespace sim::runtime
