// Branches, calls, barriers and the ends of threads. `Warp::follow` carries them out.
#include "sim/instructions/families.hpp"
#include "sim/instructions/linker.hpp"
#include "sim/machine/grid.hpp"

namespace sim::machine {
namespace {

void trap(Warp& warp, const Instruction& instruction, Lanes lanes) {
  const bool may_need_grid = instruction.in_library && !warp.grid().launch.cooperative;
  warp.grid().hazards.stop(StopKind::trap, warp.site(instruction, first_lane(lanes)),
                           may_need_grid ? "trapped. If this is a grid's sync(), the kernel has to "
                                           "be started by cudaLaunchCooperativeKernel."
                                         : "trapped.");
}

void stop_unsupported(Warp& warp, const Instruction& instruction, Lanes /*lanes*/) {
  const DecodedKernel& kernel = warp.grid().kernel;
  throw Halt{{StopKind::unsupported, source_line(kernel.lines, instruction.line),
              kernel.unsupported_reasons[instruction.variant]}};
}

void sleep(Warp& warp, const Instruction& instruction, Lanes lanes) {
  constexpr std::uint64_t longest = 1'000'000;
  const std::uint64_t nanoseconds =
      std::min(warp.get(instruction.sources[0], first_lane(lanes)), longest);
  warp.clock().next += nanoseconds * cycles_per_microsecond / 1000;
}

std::uint32_t label_of(const Decoder& decoder, const ptx::Operand& operand) {
  decoder.require(operand.terms.size() == 1 && operand.terms[0].kind == Term::label,
                  "without a label");
  return static_cast<std::uint32_t>(operand.terms[0].value);
}

void decode_branch_table(Decoder& decoder) {
  decoder.require(decoder.take("idx"));
  const std::vector<ptx::Statement>& statements = decoder.function().statements;
  const std::uint32_t list = label_of(decoder, decoder.operand(1));
  decoder.require(list < statements.size() && statements[list].name == ".branchtargets" &&
                  !statements[list].operands.empty());
  std::vector<std::uint32_t> targets;
  for (const ptx::Operand& target : statements[list].operands)
    targets.push_back(label_of(decoder, target));
  auto& tables = decoder.linker().kernel().branch_tables;
  constexpr std::size_t max_tables = 1024;
  decoder.require(tables.size() < max_tables, "this often in one kernel");
  tables.push_back(std::move(targets));

  const Operand choice = decoder.source(0, false);
  Instruction& branch = decoder.emit(Flow::branch_table);
  branch.sources[0] = choice;
  branch.variant = static_cast<std::uint32_t>(tables.size() - 1);
}

/// `call (results), function, (arguments);`, where either list may be missing.
void decode_call(Decoder& decoder) {
  const std::vector<ptx::Operand>& operands = decoder.statement().operands;
  const auto is_list = [&](std::size_t index) {
    return index < operands.size() && operands[index].shape == ptx::Operand::list;
  };
  const std::size_t callee = is_list(0) ? 1 : 0;
  const Term& function = decoder.terms(callee, 1)[0];
  Call call;
  if (is_list(0)) {
    for (const Term& term : operands[0].terms) call.results.push_back(decoder.slot_of(term));
  }
  if (is_list(callee + 1)) {
    for (const Term& term : operands[callee + 1].terms)
      call.arguments.push_back(decoder.slot_of(term));
  }
  Linker& linker = decoder.linker();
  const auto number = static_cast<std::uint32_t>(linker.kernel().calls.size());
  linker.kernel().calls.push_back(std::move(call));

  if (function.kind != Term::symbol) linker.need_all_functions();
  if (function.kind == Term::symbol && !linker.defines_function(function.name) &&
      emit_system_call(decoder, function.name, number)) {
    return;
  }
  const Operand address = decoder.source(function, true);
  Instruction& instruction = decoder.emit(Flow::call);
  instruction.sources[0] = address;
  instruction.variant = number;
}

void decode_barrier(Decoder& decoder) {
  decoder.take("cta");
  const bool aligned = decoder.take("aligned") || decoder.opcode() == "bar";
  Instruction instruction;
  instruction.flow = Flow::barrier;
  instruction.unit = Unit::other;
  int action = decoder.take_one_of({"sync", "arrive", "red"});
  decoder.require(action >= 0);
  std::size_t first = 0;
  std::size_t end = decoder.operand_count();
  if (action == BarrierKind::count) {
    const int reduction = decoder.take_one_of({"popc", "and", "or"});
    decoder.require(reduction >= 0 && end >= 3);
    decoder.take_type();
    action += reduction;
    instruction.results[0] = decoder.result(first++, false);
    instruction.sources[2] = decoder.source(--end, false);
  }
  instruction.sources[0] = decoder.source(first, false);
  decoder.linker().kernel().habits.has_partial_barriers |= first + 1 < end;
  if (first + 1 < end) instruction.sources[1] = decoder.source(first + 1, false);
  instruction.variant = action | (aligned ? BarrierKind::aligned : 0);
  decoder.emit(instruction);
}

}  // namespace

void emit_unsupported(Decoder& decoder, std::string why) {
  std::vector<std::string>& unsupported_reasons = decoder.linker().kernel().unsupported_reasons;
  decoder.emit(Flow::stop, stop_unsupported).variant =
      static_cast<std::uint32_t>(unsupported_reasons.size());
  unsupported_reasons.push_back(std::move(why) + ".");
}

bool decode_control(Decoder& decoder) {
  if (decoder.is_one_of({"bra", "brx", "call", "ret"})) decoder.take("uni");
  if (decoder.opcode() == "bra") {
    const std::uint32_t target = label_of(decoder, decoder.operand(0));
    decoder.emit(Flow::branch).variant = target;
  } else if (decoder.opcode() == "brx") {
    decode_branch_table(decoder);
  } else if (decoder.opcode() == "call") {
    decode_call(decoder);
  } else if (decoder.is_one_of({"ret", "exit"})) {
    decoder.emit(decoder.opcode() == "ret" && !decoder.function().is_kernel ? Flow::ret
                                                                            : Flow::exit);
  } else if (decoder.is_one_of({"bar", "barrier"})) {
    decode_barrier(decoder);
  } else if (decoder.is_one_of({"trap", "brkpt"})) {
    decoder.emit(Flow::stop, trap);
  } else if (decoder.opcode() == "nanosleep") {
    decoder.take_type();
    decoder.emit(sleep, Unit::other, {}, {decoder.source(0, false)});
  } else if (decoder.opcode() == "griddepcontrol") {
    // Launches never overlap here, so there is nothing to wait for.
    decoder.take_one_of({"wait", "launch_dependents"});
    decoder.emit_nothing();
  } else if (decoder.opcode() == ".branchtargets") {
    decoder.emit_nothing();
  } else {
    return false;
  }
  return true;
}

}  // namespace sim::machine
