#include "sim/instructions/decoder.hpp"

#include <algorithm>

#include "sim/core/memory.hpp"
#include "sim/instructions/families.hpp"
#include "sim/instructions/linker.hpp"

namespace sim::machine {
namespace {

Role role_of(std::string_view opcode, std::string_view name, bool is_one_step) {
  if (opcode == "setp" || opcode == "set") {
    const std::string_view test = name.substr(opcode.size());
    return test.starts_with(".eq") || test.starts_with(".ne") ? Role::equality : Role::comparison;
  }
  if (opcode == "shfl") return Role::shuffle;
  if (!is_one_step) return Role::other;
  if (opcode == "selp") return Role::select;
  if (opcode == "and") return Role::both;
  return name == "or.pred" ? Role::either : Role::other;
}

}  // namespace

Decoder::Decoder(Linker& linker, const ptx::Function& function, Routine& routine)
    : linker_(linker),
      function_(function),
      code_(linker.kernel().instructions),
      products_(find_fused_products(function)) {
  for (const Type type : function.registers) wide_.push_back(type.is_wide());
  lay_out_frame(routine);
}

// Local variables and the parameters of calls live in each thread's stack frame.
void Decoder::lay_out_frame(Routine& routine) {
  DecodedKernel& kernel = linker_.kernel();
  for (const ptx::Variable& variable : function_.variables) {
    const std::size_t index = slots_.size();
    const bool is_launch_argument = function_.is_kernel && index < function_.parameter_count;
    const bool is_in_frame = variable.space == Space::local || variable.space == Space::param;
    std::uint32_t& used = is_launch_argument ? kernel.parameter_bytes : routine.stack_bytes;
    const std::uint64_t limit = is_launch_argument ? limits::parameter_bytes : max_stack_bytes;
    Slot& slot = slots_.emplace_back();
    if (!is_in_frame) continue;

    slot.offset = (used + variable.alignment - 1) / variable.alignment * variable.alignment;
    if (slot.offset + variable.bytes > limit) {
      throw Error(ErrorCode::invalid_ptx, std::string(function_.name) +
                                              " has too many bytes of parameters or local memory");
    }
    slot.bytes = static_cast<std::uint32_t>(variable.bytes);
    used = slot.offset + slot.bytes;
    if (variable.space == Space::local) routine.local_bytes += slot.bytes;
    if (is_launch_argument) {
      kernel.parameters.push_back(slot);
    } else if (index < function_.result_count) {
      routine.results.push_back(slot);
    } else if (index < function_.result_count + function_.parameter_count) {
      routine.parameters.push_back(slot);
    }
  }
}

void Decoder::decode(const ptx::Statement& statement) {
  statement_ = &statement;
  split_name(statement.name);
  const std::size_t first = code_.size();
  Operand guard;
  try {
    if (statement.guard) guard = register_operand(*statement.guard);
    if (guard.wide) guard = {};
    require(!statement.guard || guard.is_register(), "with this guard");
    decode_or_throw();
  } catch (const Unsupported& why) {
    code_.resize(first);
    emit_unsupported(*this, "The simulator does not support `" +
                                std::string(statement.name.substr(0, 80)) + "` " + why.what());
  }

  const std::uint32_t line = linker_.line_of(statement.location);
  const Role role = role_of(opcode_, statement.name, code_.size() == first + 1);
  Instruction* counted = &code_[first];
  for (Instruction& instruction : std::span(code_).subspan(first)) {
    instruction.guard = guard;
    instruction.guard_negated = statement.guard && statement.guard->negated;
    instruction.line = line;
    if (instruction.role == Role::other) instruction.role = role;
    instruction.copies = instruction.run == copy(true).run || instruction.run == copy(false).run;
    if (instruction.unit == Unit::divide &&
        statement.name.find(".approx") != std::string_view::npos)
      instruction.unit = Unit::special;
    instruction.is_wide = statement.name.ends_with("64");
    instruction.is_float =
        statement.name.find(".f", statement.name.size() - 4) != std::string_view::npos;

    instruction.in_library = linker_.is_in_library(statement.location);
    if (instruction.unit != Unit::none) counted = &instruction;
  }
  counted->counted = true;
}

void Decoder::split_name(std::string_view name) {
  opcode_ = name.substr(0, name.find('.', 1));
  modifiers_.clear();
  for (name.remove_prefix(opcode_.size()); !name.empty();) {
    modifiers_.push_back(name.substr(1, name.find('.', 1) - 1));
    name.remove_prefix(modifiers_.back().size() + 1);
  }
}

void Decoder::decode_or_throw() {
  extensions_.clear();
  bool known = false;
  for (const auto family : families) known = known || family(*this);
  require(known, "at all");
  if (!modifiers_.empty()) throw Unsupported("with ." + std::string(modifiers_[0].substr(0, 40)));
  for (const Extension& extension : extensions_) {
    emit(widen(extension.is_signed).run, Unit::none, extension.to, {extension.from});
  }
}

bool Decoder::is_one_of(std::initializer_list<std::string_view> opcodes) const {
  return std::find(opcodes.begin(), opcodes.end(), opcode_) != opcodes.end();
}

bool Decoder::has(std::string_view modifier) const {
  return std::find(modifiers_.begin(), modifiers_.end(), modifier) != modifiers_.end();
}

bool Decoder::take(std::string_view modifier) {
  const auto found = std::find(modifiers_.begin(), modifiers_.end(), modifier);
  if (found == modifiers_.end()) return false;
  modifiers_.erase(found);
  return true;
}

int Decoder::take_one_of(std::initializer_list<std::string_view> modifiers) {
  int position = 0;
  for (const std::string_view modifier : modifiers) {
    if (take(modifier)) return position;
    ++position;
  }
  return -1;
}

Type Decoder::peek_type() const {
  for (const std::string_view modifier : modifiers_) {
    if (const auto type = ptx::type_named(modifier)) return *type;
  }
  throw Unsupported("with this type");
}

Type Decoder::take_type() {
  const Type type = peek_type();
  take(*std::find_if(modifiers_.begin(), modifiers_.end(), ptx::type_named));
  return type;
}

Space Decoder::take_space() {
  for (const std::string_view modifier : modifiers_) {
    if (const auto space = ptx::space_named(modifier)) {
      take(modifier);
      return *space;
    }
  }
  return Space::generic;
}

void Decoder::require(bool condition, const char* otherwise) const {
  if (!condition) throw Unsupported(otherwise);
}

const ptx::Operand& Decoder::operand(std::size_t index) const {
  require(index < operand_count() && !statement_->operands[index].terms.empty(),
          "with these operands");
  return statement_->operands[index];
}

std::span<const Term> Decoder::terms(std::size_t index, std::size_t count) const {
  const ptx::Operand& found = operand(index);
  require(found.terms.size() == count && found.shape != ptx::Operand::address,
          "with these operands");
  return found.terms;
}

Operand Decoder::register_operand(const Term& term) const {
  require(term.kind == Term::reg, "without a register there");
  return {static_cast<std::uint32_t>(term.value), 0, Operand::registers, wide_[term.value]};
}

Operand Decoder::source(const Term& term, bool wide, std::uint64_t offset) {
  if (term.is_number()) {
    // A predicate is 0 or 1 here, but PTX also writes true as -1.
    const bool is_truth =
        statement_->name.ends_with(".pred") && is_one_of({"mov", "and", "or", "xor"});
    return constant(is_truth && term.value != 0 ? 1 : term.bits(wide) + offset, wide);
  }
  if (term.kind == Term::symbol && term.name.starts_with('%')) {
    return read_special_register(*this, term.name, wide);
  }
  if (term.kind == Term::symbol || term.kind == Term::variable) {
    return variable_address(term, wide, offset);
  }
  const Operand row = register_operand(term);
  require(offset == 0 && (row.wide || !wide), "with these operands");
  if (row.wide && !wide) return prepare(narrow(), {row});
  return term.negated && !wide ? prepare(logical_not(), {row}) : row;
}

Operand Decoder::source(std::size_t index, bool wide) {
  return source(terms(index, 1)[0], wide, operand(index).offset);
}

Operand Decoder::result(const Term& term, bool wide, bool is_signed) {
  if (term.kind == Term::sink) return temporary(wide);
  const Operand row = register_operand(term);
  require(row.wide || !wide, "with a register that is too small");
  if (row.wide == wide) return row;
  extensions_.push_back({row, temporary(false), is_signed});
  return extensions_.back().from;
}

Operand Decoder::result(std::size_t index, bool wide, bool is_signed) {
  return result(terms(index, 1)[0], wide, is_signed);
}

Operand Decoder::constant(std::uint64_t bits, bool wide) { return linker_.constant(bits, wide); }

Operand Decoder::temporary(bool wide) {
  wide_.push_back(wide);
  return {static_cast<std::uint32_t>(wide_.size() - 1), 0, Operand::registers, wide};
}

Operand Decoder::carry() {
  if (!carry_.is_register()) carry_ = temporary(false);
  return carry_;
}

bool Decoder::is_kernel_parameter(const Term& term) const {
  return function_.is_kernel && term.kind == Term::variable &&
         term.value < function_.parameter_count;
}

FusedProduct* Decoder::fused_product(std::size_t index) {
  const Term& term = terms(index, 1)[0];
  const auto found = term.kind == Term::reg ? products_.find(term.value) : products_.end();
  return found == products_.end() ? nullptr : &found->second;
}

Slot Decoder::slot_of(const Term& term) const {
  require(term.kind == Term::variable && function_.variables[term.value].space == Space::param,
          "with arguments in registers");
  return slots_[term.value];
}

Space Decoder::space_of(const Term& term) const {
  if (term.kind == Term::symbol) return linker_.space_of(term.name);
  if (is_kernel_parameter(term)) return Space::constant;
  const Space space = function_.variables[term.value].space;
  return space == Space::param ? Space::local : space;
}

// The address within the variable's own space.
Operand Decoder::variable_address(const Term& term, bool wide, std::uint64_t offset) {
  const Space space = space_of(term);
  require(wide || window::of(space) != 0, "with a 32-bit address");
  if (term.kind == Term::symbol) return constant(linker_.address_of(term.name) + offset, wide);
  if (space == Space::shared) {
    return constant(linker_.shared_address(function_.variables[term.value]) + offset, wide);
  }
  offset += slots_[term.value].offset;
  if (is_kernel_parameter(term)) return constant(window::parameters + offset, wide);
  require(space == Space::local, "with a global variable that is declared in a function");
  return function_.is_kernel ? constant(offset, wide) : read_frame_address(*this, offset, wide);
}

void Decoder::take_address(std::size_t index, Instruction& instruction) {
  const ptx::Operand& address = operand(index);
  require(address.shape == ptx::Operand::address, "with these operands");
  const Term& base = address.terms[0];
  Space& space = instruction.access.space;
  if (base.kind == Term::variable || base.kind == Term::symbol) {
    space = space_of(base);
  } else if (space == Space::param) {
    space = function_.is_kernel ? Space::constant : Space::local;
  }
  instruction.sources[0] = source(base, base.kind != Term::reg || wide_[base.value]);
  instruction.offset = address.offset;
}

Instruction& Decoder::emit(const Instruction& instruction) {
  return code_.emplace_back(instruction);
}

Instruction& Decoder::emit(Handler run, Unit unit, Operand result,
                           std::initializer_list<Operand> sources) {
  Instruction& instruction = code_.emplace_back();
  instruction.run = run;
  instruction.unit = unit;
  instruction.results[0] = result;
  std::copy(sources.begin(), sources.end(), instruction.sources.begin());
  return instruction;
}

Instruction& Decoder::emit(Flow flow, Handler run) {
  Instruction& instruction = emit(run, Unit::other, {}, {});
  instruction.flow = flow;
  return instruction;
}

Instruction& Decoder::compute(Operation operation, Unit unit) {
  require(operation.run != nullptr, "with this type");
  require(operand_count() == operation.arity + 1U, "with these operands");
  Instruction instruction;
  instruction.run = operation.run;
  instruction.unit = unit;
  for (std::size_t index = 0; index < operation.arity; ++index) {
    instruction.sources[index] = source(index + 1, ((operation.wide_sources >> index) & 1) != 0);
  }
  instruction.results[0] = result(0, operation.wide_result);
  return emit(instruction);
}

Operand Decoder::prepare(Operation operation, std::initializer_list<Operand> sources) {
  require(operation.run != nullptr, "with this type");
  return emit(operation.run, Unit::none, temporary(operation.wide_result), sources).results[0];
}

void Decoder::deliver(Operand value, Operand result, Unit unit) {
  const bool is_temporary = value.is_register() && value.row >= function_.registers.size();
  if (is_temporary && code_.back().results[0].is_register() &&
      code_.back().results[0].row == value.row) {
    code_.back().results[0] = result;
    code_.back().unit = unit;
  } else {
    emit(copy(value.wide).run, unit, result, {value});
  }
}

void Decoder::emit_nothing() {
  emit([](Warp&, const Instruction&, Lanes) {}, Unit::none, {}, {});
}

}  // namespace sim::machine
