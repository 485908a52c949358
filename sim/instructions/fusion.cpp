// PTX lets the assembler fuse a `mul` and an `add` or `sub` that name no rounding mode, and does
// not say when it will. These rules are those that ptxas follows in
// tests/sim/programs/fusion_test.cu: all uses of the product must be sums or differences, in its
// own basic block. Where a sum has two such products, one with no other use goes first, and then
// the left one.
#include "sim/instructions/fusion.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <string_view>
#include <tuple>
#include <vector>

namespace sim::machine {
namespace {

using ptx::Statement;
using ptx::Term;

/// What follows the opcode, `.sat` apart, if this is that operation on floats with no rounding
/// mode.
std::string_view free_form(const Statement& statement, std::string_view opcode) {
  if (statement.guard || !statement.name.starts_with(opcode)) return {};
  const auto is_one_term = [](const ptx::Operand& operand) { return operand.terms.size() == 1; };
  if (statement.operands.size() != (opcode == "neg" ? 2 : 3) ||
      !std::ranges::all_of(statement.operands, is_one_term) ||
      statement.operands[0].terms[0].kind != Term::reg) {
    return {};
  }
  std::string_view form = statement.name.substr(opcode.size());
  if (opcode != "mul" && form.starts_with(".sat.")) form.remove_prefix(4);
  const std::string_view name = form.substr(form.starts_with(".ftz.") ? 4 : 0);
  const auto type = name.empty() ? std::nullopt : ptx::type_named(name.substr(1));
  return type && type->is_float() ? form : std::string_view();
}

struct Mention {
  std::size_t statement = 0;
  std::size_t operand = 0;
};

/// A product, with its negations, that only goes into sums.
struct Candidate {
  std::vector<std::uint64_t> registers;
  std::vector<Mention> sums;
};

class Finder {
 public:
  explicit Finder(const ptx::Function& function)
      : statements_(function.statements),
        mentions_(function.registers.size()),
        basic_blocks_(statements_.size() + 2) {
    for (std::size_t index = 0; index < statements_.size(); ++index) {
      const Statement& statement = statements_[index];
      for (const std::string_view jump : {"bra", "brx", "call", "ret", "exit"}) {
        if (statement.name.starts_with(jump)) basic_blocks_[index + 1] = 1;
      }
      for (std::size_t operand = 0; operand < statement.operands.size(); ++operand) {
        for (const Term& term : statement.operands[operand].terms) {
          if (term.kind == Term::label) basic_blocks_[term.value] = 1;
          if (term.kind == Term::reg) mentions_[term.value].push_back({index, operand});
        }
      }
    }
    std::partial_sum(basic_blocks_.begin(), basic_blocks_.end(), basic_blocks_.begin());
  }

  /// Its `sums` are empty unless the statement is such a product.
  Candidate candidate_at(std::size_t index) const {
    const std::string_view form = free_form(statements_[index], "mul");
    if (form.empty()) return {};
    Candidate found;
    for (std::vector<std::size_t> writers = {index}; !writers.empty();) {
      const std::size_t writer = writers.back();
      writers.pop_back();
      found.registers.push_back(statements_[writer].operands[0].terms[0].value);
      for (const Mention& use : mentions_[found.registers.back()]) {
        if (use.statement == writer && use.operand == 0) continue;
        const Statement& user = statements_[use.statement];
        if (use.statement <= writer || use.operand == 0 ||
            basic_blocks_[use.statement] != basic_blocks_[index]) {
          return {};
        }
        if (free_form(user, "neg") == form) {
          writers.push_back(use.statement);
        } else if (free_form(user, "add") == form || free_form(user, "sub") == form) {
          found.sums.push_back(use);
        } else {
          return {};
        }
      }
    }
    return found;
  }

 private:
  const std::vector<Statement>& statements_;
  std::vector<std::vector<Mention>> mentions_;
  std::vector<std::uint32_t> basic_blocks_;
};

}  // namespace

FusedProducts find_fused_products(const ptx::Function& function) {
  const Finder finder(function);
  std::vector<Candidate> candidates;
  for (std::size_t index = 0; index < function.statements.size(); ++index) {
    Candidate candidate = finder.candidate_at(index);
    if (!candidate.sums.empty()) candidates.push_back(std::move(candidate));
  }
  std::ranges::sort(candidates, {}, [](const Candidate& one) {
    return std::tuple(one.sums.size() > 1, one.sums[0].statement, one.sums[0].operand);
  });

  FusedProducts products;
  std::set<std::size_t> fused_sums;
  for (const Candidate& candidate : candidates) {
    std::set<std::size_t> own;
    const auto is_free = [&](const Mention& sum) {
      return !fused_sums.contains(sum.statement) && own.insert(sum.statement).second;
    };
    if (!std::ranges::all_of(candidate.sums, is_free)) continue;
    fused_sums.merge(own);
    for (const std::uint64_t number : candidate.registers) products[number] = {};
  }
  return products;
}

}  // namespace sim::machine
