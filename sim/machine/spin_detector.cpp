#include "sim/machine/spin_detector.hpp"

#include <algorithm>
#include <functional>

namespace sim::machine {

std::uint64_t SpinDetector::Value::now() const {
  // The usual sizes are spelled out, so that each is one load.
  if (bytes == 4) return read_value(place, {ptx::Type::bits, 4});
  if (bytes == 8) return read_value(place, {ptx::Type::bits, 8});
  return read_value(place, {ptx::Type::bits, static_cast<std::uint8_t>(bytes)});
}

void SpinDetector::clear_iteration() {
  iteration_.clear();
  polls_.clear();
  values_.clear();
}

void SpinDetector::begin_poll(std::uint32_t pc, Lanes lanes, State state) {
  const auto is_here = [&](const Poll& poll) { return iteration_[poll.step].pc == pc; };
  if (iteration_.size() >= longest_iteration ||
      std::any_of(polls_.begin(), polls_.end(), is_here)) {
    clear_iteration();
  }
  polls_.push_back({iteration_.size(), state, values_.size(), 0, {}});
  iteration_.push_back({pc, lanes});
}

void SpinDetector::note_request(const Request& request, const Counts& cost) {
  if (polls_.empty()) return;
  polls_.back().line = request.access->line;
  polls_.back().cost += cost;
  const std::uint32_t piece = std::min(request.bytes, 8U);
  for (const int lane : EachLane(request.representatives())) {
    for (std::uint32_t at = 0; at < request.bytes; at += piece) {
      Value& value = values_.emplace_back(Value{request.data(lane) + at, 0, piece});
      value.bits = value.now();
    }
  }
}

bool SpinDetector::fall_asleep(std::uint32_t pc, Lanes lanes, State state, Counter& counter,
                               std::uint32_t multiprocessor) {
  const auto first = std::find_if(polls_.begin(), polls_.end(), [&](const Poll& poll) {
    return iteration_[poll.step].pc == pc && iteration_[poll.step].lanes == lanes &&
           poll.state.operands == state.operands;
  });
  if (first == polls_.end()) return false;
  const std::span<const Value> read = std::span(values_).subspan(first->first_value);
  if (read.empty() || std::any_of(read.begin(), read.end(), std::mem_fn(&Value::has_changed))) {
    return false;
  }

  if (first->state.carried == state.carried) {
    for (const Step& step : std::span(iteration_).subspan(first->step)) {
      if ((step.lanes & lanes) != 0) counter.count_as_polling(step.pc, step.lanes, multiprocessor);
    }
    for (const Poll& poll : std::span(first, polls_.end())) {
      for (const auto field : Counts::fields()) counter.line(poll.line).*field -= poll.cost.*field;
    }
  }
  watched_.insert(watched_.end(), read.begin(), read.end());
  clear_iteration();
  return true;
}

bool SpinDetector::watched_value_changed() const {
  return std::any_of(watched_.begin(), watched_.end(), std::mem_fn(&Value::has_changed));
}

}  // namespace sim::machine
