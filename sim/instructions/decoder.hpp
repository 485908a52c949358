#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "sim/instructions/fusion.hpp"
#include "sim/machine/decoded_kernel.hpp"
#include "sim/ptx/module.hpp"

namespace sim::machine {

class Linker;
using ptx::Term;
using ptx::Type;

/// A handler that computes one result from its sources, and the widths that it expects.
struct Operation {
  Handler run = nullptr;
  std::uint8_t arity = 0;
  bool wide_result = false;
  std::uint8_t wide_sources = 0;  ///< Bit i is set if source i has 64 bits.
};

/// Thrown while decoding an instruction that the machine cannot run.
class Unsupported : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Turns the statements of one function into instructions. The files in `instructions/` say what
/// each opcode means; they take its modifiers and operands from here and emit handlers. A modifier
/// that nobody takes makes the instruction unsupported, so none is ever ignored by accident.
class Decoder {
 public:
  Decoder(Linker& linker, const ptx::Function& function, Routine& routine);

  /// Appends at least one instruction to the kernel.
  void decode(const ptx::Statement& statement);

  /// Whether each register has 64 bits. Until rows are assigned, `Operand::row` indexes this.
  const std::vector<bool>& register_widths() const { return wide_; }

  // The opcode and its modifiers.
  std::string_view opcode() const { return opcode_; }
  bool is_one_of(std::initializer_list<std::string_view> opcodes) const;
  bool has(std::string_view modifier) const;
  bool take(std::string_view modifier);
  /// The position of the one that is there, or -1.
  int take_one_of(std::initializer_list<std::string_view> modifiers);
  /// The first type that is still there.
  Type take_type();
  /// The first type that is still there, without taking it.
  Type peek_type() const;
  Space take_space();

  // The operands.
  std::size_t operand_count() const { return statement_->operands.size(); }
  const ptx::Operand& operand(std::size_t index) const;
  /// The terms of an operand, which must have `count`.
  std::span<const Term> terms(std::size_t index, std::size_t count) const;
  Operand source(const Term& term, bool wide, std::uint64_t offset = 0);
  Operand source(std::size_t index, bool wide);
  /// A register that is wider than the result gets it extended.
  Operand result(const Term& term, bool wide, bool is_signed = false);
  Operand result(std::size_t index, bool wide, bool is_signed = false);
  Operand constant(std::uint64_t bits, bool wide);
  Operand temporary(bool wide);
  /// The flag that `add.cc` sets and `addc` reads.
  Operand carry();
  /// Sets the instruction's first source, its offset and its space from `[a+4]`.
  void take_address(std::size_t index, Instruction& instruction);
  /// The piece of the frame that a `.param` variable has.
  Slot slot_of(const Term& term) const;
  bool is_kernel_parameter(const Term& term) const;
  /// The product that this operand stands for, if it is one that is never rounded; else null.
  FusedProduct* fused_product(std::size_t index);

  // What to run. A reference to an instruction holds until the next one is emitted.
  Instruction& emit(const Instruction& instruction);
  Instruction& emit(Handler run, Unit unit, Operand result, std::initializer_list<Operand> sources);
  Instruction& emit(Flow flow, Handler run = nullptr);
  /// Emits an operation with the statement's own operands, in their order.
  Instruction& compute(Operation operation, Unit unit);
  /// Emits a step that leads up to the instruction, and returns its value.
  Operand prepare(Operation operation, std::initializer_list<Operand> sources);

  /// Ends the instruction with a value that such steps have made.
  void deliver(Operand value, Operand result, Unit unit);
  /// For a hint, which is counted but does nothing.
  void emit_nothing();

  void require(bool condition, const char* otherwise = "in this form") const;

  Linker& linker() const { return linker_; }
  const ptx::Function& function() const { return function_; }
  const ptx::Statement& statement() const { return *statement_; }

 private:
  struct Extension {
    Operand to;
    Operand from;
    bool is_signed = false;
  };

  void lay_out_frame(Routine& routine);
  void split_name(std::string_view name);
  void decode_or_throw();
  Operand register_operand(const Term& term) const;
  Operand variable_address(const Term& term, bool wide, std::uint64_t offset);
  Space space_of(const Term& term) const;

  Linker& linker_;
  const ptx::Function& function_;
  std::vector<Instruction>& code_;
  FusedProducts products_;
  std::vector<bool> wide_;
  std::vector<Slot> slots_;  ///< For each of the function's variables that lives in its frame.
  const ptx::Statement* statement_ = nullptr;
  std::string_view opcode_;
  std::vector<std::string_view> modifiers_;
  std::vector<Extension> extensions_;
  Operand carry_;
};

}  // namespace sim::machine
