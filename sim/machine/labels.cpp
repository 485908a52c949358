// Follows doubtful values through a warp's registers, in the second run that probes/doubts.hpp
// describes. A value is used once it reaches memory, an address or a branch.
#include "sim/machine/grid.hpp"
#include "sim/machine/warp.hpp"

namespace sim::machine {

Row<Labels>& Warp::labels(Operand operand) { return frame_->labels[operand.scoreboard_entry]; }

void Warp::use_labels(Operand operand, Lanes lanes) {
  for (const int lane : EachLane(lanes)) grid_.doubts.use(labels(operand)[lane]);
  if (!grid_.doubts.any_open()) throw Halt{{StopKind::budget, {}, "Every doubt is settled."}};
}

Labels Warp::inherited_labels(const Instruction& instruction, int lane) {
  const auto& sources = instruction.sources;
  const auto of = [&](std::size_t source) { return labels(sources[source])[lane]; };
  if (instruction.role == Role::select) return of(2) | of(get(sources[2], lane) != 0 ? 0 : 1);
  if (instruction.role == Role::both || instruction.role == Role::either) {
    // One side that is sure can settle the answer, as in `lane < 3 && value > 0`.
    const std::uint64_t settling = instruction.role == Role::both ? 0 : 1;
    for (const int side : {0, 1}) {
      if (of(side) == 0 && get(sources[side], lane) == settling) return 0;
    }
  }
  return of(0) | of(1) | of(2) | of(3) | of(4);
}

void Warp::label_results(const Instruction& instruction, Lanes lanes,
                         const Row<Labels>& inherited) {
  for (std::size_t element = 0; element < instruction.results.size(); ++element) {
    const Operand result = instruction.results[element];
    Row<Labels>& fresh = grid_.doubts.fresh(element);
    for (const int lane : EachLane(result.is_register() ? lanes : 0)) {
      labels(result)[lane] = inherited[lane] | fresh[lane];
    }
    fresh = {};
  }
}

void Warp::run_with_labels(const Instruction& instruction, Lanes lanes) {
  if (instruction.guard.is_register()) use_labels(instruction.guard, lanes);
  const Lanes acting = passing_guard(instruction, lanes);
  if (acting == 0) return;
  const bool is_collective = instruction.flow == Flow::collective;
  const bool computes = instruction.unit != Unit::other && instruction.access.kind == Access::none;
  Row<Labels> inherited{};
  if (computes && !is_collective) {
    for (const int lane : EachLane(acting)) inherited[lane] = inherited_labels(instruction, lane);
  } else {
    // What a lane brings to a collective is passed on, and not used.
    if (is_collective) assign(exchange_.labels, labels(instruction.sources[0]), acting);
    for (const Operand source : std::span(instruction.sources).subspan(is_collective ? 1 : 0)) {
      if (source.is_register()) use_labels(source, acting);
    }
  }
  if (is_collective) return;
  if (instruction.flow == Flow::next) instruction.run(*this, instruction, acting);
  label_results(instruction, acting, inherited);
}

// A shuffle's handler has passed on the labels of the lanes that it read.
void Warp::label_collective(const Instruction& instruction, Lanes lanes) {
  Row<Labels> inherited{};
  for (const int lane : EachLane(instruction.role == Role::shuffle ? 0 : lanes)) {
    for (const int member : EachLane(exchange_.masks[lane] & alive_)) {
      inherited[lane] |= exchange_.labels[member];
    }
  }
  label_results(instruction, lanes, inherited);
}

}  // namespace sim::machine
