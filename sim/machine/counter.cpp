#include "sim/machine/counter.hpp"

#include <utility>

namespace sim::machine {

Counter::Counter(const DecodedKernel& kernel, const Options& options)
    : kernel_(kernel),
      trace_options_(options.trace),
      tallies_(kernel.basic_blocks.size()),
      lines_(kernel.lines.size()),
      work_(options.multiprocessors) {}

std::uint32_t Counter::start_trace(std::uint64_t block, std::uint32_t warp,
                                   std::uint32_t warps_per_block) {
  const std::uint64_t number = (block * warps_per_block) + warp;
  if (number - trace_options_.first_warp >= trace_options_.warps) return no_index;
  traces_.push_back({block, warp, {}, false});
  return static_cast<std::uint32_t>(traces_.size() - 1);
}

void Counter::trace(std::uint32_t trace, std::uint32_t pc, Lanes lanes) {
  WarpTrace& warp_trace = traces_[trace];
  const BasicBlock& basic_block = kernel_.basic_blocks[pc];
  for (std::uint32_t index = basic_block.begin; index < basic_block.end && !warp_trace.truncated;
       ++index) {
    const Instruction& instruction = kernel_.instructions[index];
    if (!instruction.counted) continue;
    if (!warp_trace.steps.empty() && warp_trace.steps.back().lanes == lanes &&
        warp_trace.steps.back().line == instruction.line) {
      ++warp_trace.steps.back().instructions;
    } else if (warp_trace.steps.size() < trace_options_.max_steps) {
      warp_trace.steps.push_back({lanes, instruction.line, 1});
    } else {
      warp_trace.truncated = true;
    }
  }
}

void Counter::finish(LaunchReport& report) {
  for (std::size_t pc = 0; pc < tallies_.size(); ++pc) {
    const Tally& tally = tallies_[pc];
    if (tally.runs == 0 && tally.polling_runs == 0) continue;
    for (auto index = kernel_.basic_blocks[pc].begin; index < kernel_.basic_blocks[pc].end;
         ++index) {
      const Instruction& instruction = kernel_.instructions[index];
      if (!instruction.counted) continue;
      Counts& counts = lines_[instruction.line];
      counts.warp_instructions += tally.runs;
      counts.lane_instructions += tally.lanes;
      counts.polling_instructions += tally.polling_runs;
    }
  }

  std::vector<std::uint32_t> reported_as(lines_.size());
  for (std::uint32_t line = 0; line < lines_.size(); ++line) {
    if (lines_[line] == Counts{}) continue;
    reported_as[line] = static_cast<std::uint32_t>(report.lines.size());
    report.lines.push_back({source_line(kernel_.lines, line), lines_[line]});
    report.counts += lines_[line];
  }
  for (WarpTrace& warp_trace : traces_) {
    for (TraceStep& step : warp_trace.steps) step.line = reported_as[step.line];
  }
  report.traces = std::move(traces_);
  report.timing.multiprocessors = std::move(work_);
}

}  // namespace sim::machine
