// What each access is for. The race check needs that: two atomics never race by the memory model,
// yet data behind a flag needs fences and the flag itself does not. Advice needs it too.
#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "sim/machine/analysis.hpp"

namespace sim::machine {
namespace {

/// An address as it is written: equal ones are the same place, unless a loop has moved on.
using Place = std::tuple<Operand::Bank, bool, std::uint32_t, std::uint64_t>;

Place place_of(const Instruction& access) {
  const Operand base = access.sources[0];
  return {base.bank, base.wide, base.row, access.offset};
}

bool writes(const Instruction& instruction) {
  return instruction.access.kind == Access::store || instruction.access.kind == Access::atomic;
}

/// The instructions that depend on what one access reads.
struct Dependents {
  std::set<std::uint32_t> by_value;
  std::set<std::uint32_t> by_control;  ///< It decides whether they run.
};

class Classifier {
 public:
  Classifier(DecodedKernel& kernel, std::uint32_t entry, std::size_t registers)
      : kernel_(kernel), code_(kernel.instructions), def_use_(kernel, entry, registers) {
    for (auto index = kernel.basic_blocks[entry].begin; index < code_.size(); ++index) {
      if (code_[index].access.kind == Access::none) continue;
      accesses_.push_back(index);
      at_place_[place_of(code_[index])].push_back(index);
    }
  }

  const std::vector<std::uint32_t>& run() {
    for (const std::uint32_t index : accesses_) {
      const Access& access = code_[index].access;
      const bool may_peek = access.kind == Access::load && any_at_place_of(index, writes);
      if (access.is_sync_read || access.decides || may_peek) classify_read(index);
    }
    // Whatever reads or writes a flag in between has no need of fences either.
    const auto spins = [](const Instruction& other) { return other.access.spins; };
    for (const std::uint32_t index : accesses_) {
      Access& access = code_[index].access;
      if (any_at_place_of(index, spins)) access.is_data = access.is_update = false;
    }
    return accesses_;
  }

 private:
  template <class Test>
  bool any_at_place_of(std::uint32_t index, Test test) {
    return std::ranges::any_of(at_place_[place_of(code_[index])], [&](std::uint32_t other) {
      return def_use_.may_go_on() && test(code_[other]);
    });
  }

  bool comes_after(std::uint32_t later, std::uint32_t earlier) {
    const std::uint32_t from = def_use_.pc_of(earlier);
    const std::uint32_t to = def_use_.pc_of(later);
    if (from == to && later > earlier) return true;
 return def_use_.may_go_on(kernel_.basic_blocks.size()) && can_reach(kernel_, from, to);
  }

  /// Adds all between a branch and its reconvergence point.
  void add_arms(std::uint32_t branch, std::set<std::uint32_t>& controlled) {
    const std::uint32_t from = def_use_.pc_of(branch);
    const std::uint32_t meeting =
        code_[branch].flow == Flow::branch ? kernel_.basic_blocks[from].reconvergence : no_index;
    for (std::vector<std::uint32_t> open = {from}; !open.empty();) {
      const std::vector<std::uint32_t> next = successors(kernel_, open.back());
      open.pop_back();
      for (const std::uint32_t pc : next) {
        const BasicBlock& arm = kernel_.basic_blocks[pc];
        if (pc == meeting || !controlled.insert(arm.begin).second) continue;
        for (auto index = arm.begin; index < arm.end && def_use_.may_go_on(); ++index) {
          controlled.insert(controlled.end(), index);
        }
        if (def_use_.may_go_on()) open.push_back(pc);
      }
    }
  }

  Dependents dependents_of(std::uint32_t read) {
    Dependents found;
    for (std::vector<std::uint32_t> open = {read}; !open.empty();) {
      const Instruction& instruction = code_[open.back()];
      open.pop_back();
      for_each_write(instruction, [&](Operand result) {
        for (const std::uint32_t index : def_use_.readers[result.row]) {
          if (!def_use_.may_go_on() || !found.by_value.insert(index).second) continue;
          const Instruction& reader = code_[index];
          if (reader.flow == Flow::branch || reader.flow == Flow::exit ||
              reader.flow == Flow::ret) {
            add_arms(index, found.by_control);
          } else if (reader.access.kind == Access::none) {
            open.push_back(index);
          } else if (reader.guard.is_register() && reader.guard.row == result.row) {
            found.by_control.insert(index);
          }
        }
      });
    }
    return found;
  }

  void classify_read(std::uint32_t index) {
    const Dependents dependents = dependents_of(index);
    if (!def_use_.may_go_on()) return;
    const std::set<std::uint32_t>& by_control = dependents.by_control;
    Access& access = code_[index].access;
    const Operand base = code_[index].sources[0];
    const auto is_controlled = [&](std::uint32_t other) { return by_control.contains(other); };
    const bool moves_on =
        base.is_register() && std::ranges::any_of(def_use_.writers[base.row], is_controlled);
    const bool is_ticket = access.is_ticket && !access.is_idle;
    const bool has_barrier = std::ranges::any_of(by_control, [&](std::uint32_t other) { return code_[other].flow == Flow::barrier; });
    access.spins = is_controlled(index) && !moves_on && !is_ticket && !(has_barrier && access.scope == Scope::none);

    const bool only_reads = access.kind == Access::load || access.is_idle;
    for (const std::uint32_t other : at_place_[place_of(code_[index])]) {
      const bool depends = dependents.by_value.contains(other) || is_controlled(other);
      if (!def_use_.may_go_on() || !only_reads || !depends || !writes(code_[other])) continue;
      if (!comes_after(other, index)) continue;
      access.peeks = true;
      Access& write = code_[other].access;
      const bool is_computed = dependents.by_value.contains(other) && !is_controlled(other);
      if (write.kind != Access::store && !(write.is_exchange && is_computed)) continue;
      write.is_update = true;
      write.is_guess = access.scope != Scope::none && !access.is_volatile && !dependents.by_value.contains(other);
    }
    if (!access.is_sync_read) return;

    // A ticket that is only held against a bound hands out work. The last one says "all are done".
    const auto is_equality = [&](std::uint32_t other) {
      return code_[other].role == Role::equality;
    };
    access.is_signal =
        is_ticket ? std::ranges::any_of(dependents.by_value, is_equality) : access.polls;
    // A word that is its own flag decides whether to read again, or what to read next.
    const bool guards_a_read = std::ranges::any_of(
        by_control, [&](std::uint32_t other) { return code_[other].access.is_sync_read; });
    access.is_data = only_reads && !guards_a_read && !access.is_cas_expected && !access.peeks;
  }

const DecodedKernel& kernel_;
  std::vector<Instruction>& code_;
  DefUse def_use_;
  std::vector<std::uint32_t> accesses_;
  std::map<Place, std::vector<std::uint32_t>> at_place_;
};

}  // namespace

void classify_accesses(DecodedKernel& kernel, std::uint32_t entry, std::size_t registers) {
  KernelHabits& habits = kernel.habits;
  Classifier classifier(kernel, entry, registers);
  for (const std::uint32_t index : classifier.run()) {
    Access& access = kernel.instructions[index].access;
    access.id = static_cast<std::uint32_t>(habits.accesses.size());
    access.line = kernel.instructions[index].line;
    habits.accesses.push_back(access);
    habits.has_sync_reads |= access.is_sync_read;
    habits.spins_on_shared |= access.is_volatile && access.spins && access.space != Space::global;
  }
}

}  // namespace sim::machine
