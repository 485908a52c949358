// What each register is used for, and which row it gets.
#include <algorithm>
#include <string>

#include "sim/device.hpp"
#include "sim/machine/analysis.hpp"

namespace sim::machine {
namespace {

/// Both kinds of row must find room among the 16-bit numbers of scoreboard entries.
constexpr std::uint32_t max_rows = 32000;

struct Use {
  bool read = false;
  bool computed_with = false;
  bool decides = false;          ///< A branch depends on it.
  bool is_cas_expected = false;  ///< A compare-and-swap expects it.
};

std::vector<Use> find_uses(std::span<Instruction> code, std::size_t registers) {
  std::vector<Use> uses(registers);
  // Going backwards, one pass follows a chain as far as the top of a loop.
  constexpr int passes = 3;
  for (int pass = 0; pass < passes; ++pass) {
    for (auto instruction = code.rbegin(); instruction != code.rend(); ++instruction) {
      bool decides = instruction->flow == Flow::branch || instruction->flow == Flow::exit ||
                     instruction->flow == Flow::ret;
      const bool copies =
          instruction->unit == Unit::none || instruction->access.kind == Access::store;
      bool is_cas_expected = false;
      for_each_write(*instruction, [&](Operand& result) {
        decides |= uses[result.row].decides;
        is_cas_expected |= uses[result.row].is_cas_expected && instruction->unit == Unit::none;
      });
      for_each_read(*instruction, [&](Operand& source) {
        Use& use = uses[source.row];
        const bool is_expected = instruction->access.is_cas && &source == &instruction->sources[1];
        use = {true, use.computed_with || !copies, use.decides || decides,
               use.is_cas_expected || is_cas_expected || is_expected};
      });
    }
  }
  return uses;
}

/// A register is short-lived if it is written before it is read, and used only in one run of code
/// that no branch leads into.
struct LiveRange {
  std::uint32_t run = no_index;
  std::uint32_t last_use = 0;
  bool is_short = false;
  std::uint32_t row = no_index;
};

std::vector<LiveRange> find_live_ranges(DecodedKernel& kernel, std::uint32_t entry,
                                        std::size_t registers) {
  std::vector<bool> is_target(kernel.basic_blocks.size() - entry);
  for (std::uint32_t pc = entry; pc < kernel.basic_blocks.size(); ++pc) {
    for (const std::uint32_t next : successors(kernel, pc)) {
      if (next != pc + 1) is_target[next - entry] = true;
    }
  }
  std::vector<LiveRange> ranges(registers);
  std::uint32_t run = 0;
  for (std::uint32_t pc = entry; pc < kernel.basic_blocks.size(); ++pc) {
    if (is_target[pc - entry]) ++run;
    for (auto index = kernel.basic_blocks[pc].begin; index < kernel.basic_blocks[pc].end; ++index) {
      Instruction& instruction = kernel.instructions[index];
      const auto note = [&](const Operand& operand, bool overwrites) {
        LiveRange& range = ranges[operand.row];
        range.is_short = range.run == no_index ? overwrites : range.is_short && range.run == run;
        range.run = run;
        range.last_use = index;
      };
      for_each_read(instruction, [&](Operand& source) { note(source, false); });
      for_each_write(instruction,
                     [&](Operand& result) { note(result, !instruction.guard.is_register()); });
    }
  }
  return ranges;
}

/// The rows of one width.
class RowPool {
 public:
  std::uint32_t take(bool is_short) {
    if (!is_short || free_.empty()) return count_++;
    const std::uint32_t row = free_.back();
    free_.pop_back();
    return row;
  }
  void give_back(std::uint32_t row) { free_.push_back(row); }
  std::uint32_t count() const { return count_; }

 private:
  std::vector<std::uint32_t> free_;
  std::uint32_t count_ = 0;
};

}  // namespace

DefUse::DefUse(const DecodedKernel& kernel, std::uint32_t entry, std::size_t registers)
    : readers(registers), writers(registers), first_(kernel.basic_blocks[entry].begin) {
  for (std::uint32_t pc = entry; pc < kernel.basic_blocks.size(); ++pc) {
    for (auto index = kernel.basic_blocks[pc].begin; index < kernel.basic_blocks[pc].end; ++index) {
      const Instruction& instruction = kernel.instructions[index];
      for_each_read(instruction, [&](Operand source) { readers[source.row].push_back(index); });
      for_each_write(instruction, [&](Operand result) { writers[result.row].push_back(index); });
      pcs_.push_back(pc);
    }
  }
}

void find_polls(DecodedKernel& kernel, std::uint32_t first_instruction, std::size_t registers) {
  const std::span<Instruction> code = std::span(kernel.instructions).subspan(first_instruction);
  const std::vector<Use> uses = find_uses(code, registers);
  for (Instruction& instruction : code) {
    Access& access = instruction.access;
    if (access.kind == Access::none) continue;
    int element = 0;
    for_each_write(instruction, [&](Operand& result) {
      const Use& use = uses[result.row];
      if (use.computed_with) access.computed_with |= 1U << element;
      ++element;
      access.is_cas_expected |= access.kind == Access::load && use.is_cas_expected;
      access.is_sync_read |= access.scope != Scope::none && use.read;
      access.polls |= access.scope != Scope::none && use.decides;
      access.decides |= use.decides;
    });
    access.is_ticket = access.is_ticket && access.is_sync_read;
    kernel.polls |= access.polls;
  }
}

void allocate_registers(DecodedKernel& kernel, Routine& routine, std::size_t registers) {
  std::vector<LiveRange> ranges = find_live_ranges(kernel, routine.entry, registers);
  RowPool narrow;
  RowPool wide;
  for (std::size_t index = kernel.basic_blocks[routine.entry].begin;
       index < kernel.instructions.size(); ++index) {
    std::vector<Operand> dying;
    const auto place = [&](Operand& operand) {
      LiveRange& range = ranges[operand.row];
      if (range.row == no_index) range.row = (operand.wide ? wide : narrow).take(range.is_short);
      operand.row = range.row;
      operand.scoreboard_entry =
          static_cast<std::uint16_t>(2 + (2 * range.row) + (operand.wide ? 1 : 0));
      if (range.is_short && range.last_use == index) {
        range.is_short = false;
        dying.push_back(operand);
      }
    };
    Instruction& instruction = kernel.instructions[index];
    for_each_read(instruction, place);
    for_each_write(instruction, place);
    for (const Operand& dead : dying) (dead.wide ? wide : narrow).give_back(dead.row);
    // An instruction without a result sets a scoreboard entry that nobody reads.
    if (!instruction.results[0].is_register()) instruction.results[0].scoreboard_entry = 1;
  }
  for (BasicBlock& basic_block : std::span(kernel.basic_blocks).subspan(routine.entry)) {
    for (Operand& carried : basic_block.carried) carried.row = ranges[carried.row].row;
  }
  routine.narrow_rows = narrow.count();
  routine.wide_rows = wide.count();
  if (std::max(narrow.count(), wide.count()) > max_rows) {
    throw Error(ErrorCode::invalid_ptx, std::string(kernel.name) + " has more than " +
                                            std::to_string(max_rows) + " long-lived registers");
  }
}

}  // namespace sim::machine
