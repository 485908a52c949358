// Tells a loop that only waits from one that works while it polls. In the second, some register
// that is alive at the poll, and that matters to a result, changes from one iteration to the next.
#include <utility>

#include "sim/machine/analysis.hpp"

namespace sim::machine {
namespace {

/// The registers that reach memory, or costly arithmetic. One that only counts the polls, or
/// lengthens a pause, does not.
std::vector<Operand> those_that_matter(const DecodedKernel& kernel, std::uint32_t entry,
                                       const DefUse& def_use) {
  std::vector<bool> matters(def_use.writers.size());
  std::vector<Operand> found;
  const auto add = [&](Operand source) {
    if (!matters[source.row]) found.push_back(source);
    matters[source.row] = true;
  };
  for (auto index = kernel.basic_blocks[entry].begin; index < kernel.instructions.size(); ++index) {
    const Instruction& instruction = kernel.instructions[index];
    const Unit unit = instruction.unit;
    if (instruction.access.kind != Access::none || unit == Unit::single ||
        unit == Unit::double_precision || unit == Unit::divide) {
      for_each_read(instruction, add);
    }
  }
  for (std::size_t next = 0; next < found.size(); ++next) {
    for (const std::uint32_t index : def_use.writers[found[next].row]) {
      const Instruction& writer = kernel.instructions[index];
      if (writer.role != Role::comparison && writer.role != Role::equality) {
        for_each_read(writer, add);
      }
    }
  }
  return found;
}

}  // namespace

void find_carried_registers(DecodedKernel& kernel, std::uint32_t entry, std::size_t registers) {
  if (!kernel.polls) return;
  DefUse def_use(kernel, entry, registers);
  const std::size_t size = kernel.basic_blocks.size();
  std::vector<std::vector<std::uint32_t>> predecessors(size);
  for (std::uint32_t pc = entry; pc < size; ++pc) {
    for (const std::uint32_t next : successors(kernel, pc)) predecessors[next].push_back(pc);
  }

  std::vector<std::uint32_t> alive_in(size, no_index);  // The last register that was.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> overwritten(size, {no_index, 0});
  for (const Operand operand : those_that_matter(kernel, entry, def_use)) {
    const std::uint32_t row = operand.row;
    const std::vector<std::uint32_t>& writers = def_use.writers[row];
    for (auto index = writers.rbegin(); index != writers.rend(); ++index) {
      if (kernel.instructions[*index].guard.is_register()) continue;
      overwritten[def_use.pc_of(*index)] = {row, *index};
    }
    // Walks back from each read, as far as the writes.
    std::vector<std::uint32_t> alive;
    const auto reach = [&](std::uint32_t pc, std::uint32_t before) {
      if (overwritten[pc].first == row && overwritten[pc].second < before) return;
      if (std::exchange(alive_in[pc], row) != row) alive.push_back(pc);
    };
    for (const std::uint32_t index : def_use.readers[row]) reach(def_use.pc_of(index), index);
    for (std::size_t next = 0; next < alive.size(); ++next) {
      // A function too large to analyse gets no polls: all that it does counts as work.
      if (!def_use.may_go_on()) {
        for (Instruction& instruction : kernel.instructions) instruction.access.polls = false;
        return;
      }
      for (const std::uint32_t pc : predecessors[alive[next]]) reach(pc, no_index);
    }
    // A value that a loop carries is written before the loop as well as in it, or starts undefined.
    if (writers.size() < 2 && alive_in[entry] != row) continue;
    for (const std::uint32_t pc : alive) {
      BasicBlock& basic_block = kernel.basic_blocks[pc];
      if (kernel.instructions[basic_block.begin].access.polls)
        basic_block.carried.push_back(operand);
    }
  }
}

}  // namespace sim::machine
