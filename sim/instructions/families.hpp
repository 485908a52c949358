#pragma once

#include <array>
#include <string>
#include <string_view>

#include "sim/instructions/decoder.hpp"

// The instruction set, by family. Each of these returns false if the opcode is not its own.
namespace sim::machine {

bool decode_move(Decoder& decoder);
bool decode_integer(Decoder& decoder);
bool decode_bits(Decoder& decoder);
bool decode_floating(Decoder& decoder);
bool decode_comparison(Decoder& decoder);
bool decode_conversion(Decoder& decoder);
bool decode_load_or_store(Decoder& decoder);
bool decode_atomic(Decoder& decoder);
bool decode_asynchronous(Decoder& decoder);
bool decode_collective(Decoder& decoder);
bool decode_control(Decoder& decoder);

inline constexpr std::array families = {
    decode_move,         decode_integer,    decode_bits,          decode_floating,
    decode_comparison,   decode_conversion, decode_load_or_store, decode_atomic,
    decode_asynchronous, decode_collective, decode_control};

// Steps that the decoder, or one family, borrows from another.

Operation copy(bool wide);
Operation narrow();
Operation widen(bool is_signed);
Operation logical_not();
/// `and`, `or` or `xor`, by that order.
Operation logic(int which, bool wide);
Operation select(bool wide);
/// Makes a subnormal float zero.
Operation flush_subnormal();
/// Clamps a float to [0, 1].
Operation saturate();
/// Between a 16-bit float and a double.
Operation from_half(Type type);
Operation to_half(Type type);
/// One half of a pair, and a pair from its halves.
Operand half_of(Decoder& decoder, Operand pair, int which);
Operation join_halves();

/// Makes the instruction round as `.rn`, `.rz`, `.rm` or `.rp` does, by that order.
void round_as(int mode, Instruction& instruction);

Operand read_special_register(Decoder& decoder, std::string_view name, bool wide);
Operand read_frame_address(Decoder& decoder, std::uint64_t offset, bool wide);
void emit_unsupported(Decoder& decoder, std::string why);
/// Emits a call of `vprintf`, `malloc` or the like, if that is the name.
bool emit_system_call(Decoder& decoder, std::string_view name, std::uint32_t call);

}  // namespace sim::machine
