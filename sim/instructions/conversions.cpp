// `cvt`. The common conversions have a handler each; the rest go through 64 bits.
#include <algorithm>
#include <cmath>

#include "sim/instructions/families.hpp"
#include "sim/instructions/floats.hpp"

namespace sim::machine {
namespace {

/// The layout of `f16` or `bf16`.
struct HalfFormat {
  explicit HalfFormat(bool is_bfloat)
      : fraction_bits(is_bfloat ? 7 : 10), bias(is_bfloat ? 127 : 15) {}
  u32 infinity() const { return static_cast<u32>((2 * bias) + 1) << fraction_bits; }
  int fraction_bits;
  int bias;
};
constexpr u32 half_sign = 0x8000;
constexpr u32 half_nan = 0x7fff;

template <class To, class From>
To cast(From a) {
  return static_cast<To>(a);
}
template <bool is_bfloat>
double from_half_bits(u32 bits) {
  return half_value(bits, is_bfloat);
}
template <bool is_bfloat>
u32 to_half_bits(double value) {
  return half_bits(value, is_bfloat);
}
float to_single(double a) { return static_cast<float>(a); }
float to_single_ftz(double a) { return flush_if_tiny(to_single(a), to_single(2 * a)); }
float canonicalised(float a) { return canonical_nan(a); }
template <class T>
T to_whole(T a) {
  return canonical_nan(std::nearbyint(a), a);
}

/// A whole number, clamped to an integer type of that many bits.
template <class T, bool is_signed>
u64 to_integer(T a, u32 bits) {
  // The manual's rule: NaN gives 0 from a float to at most 32 bits, and otherwise the top bit.
  if (std::isnan(a)) return sizeof(T) == 8 || bits == 64 ? ~u64{0} << (bits - 1) : 0;
  const u64 highest = ~u64{0} >> (64 - bits + (is_signed ? 1 : 0));
  const T beyond = 2 * static_cast<T>((highest >> 1) + 1);
  if (a >= beyond) return highest;
  if (!is_signed) return a > 0 ? static_cast<u64>(a) : 0;
  return static_cast<u64>(static_cast<s64>(std::max(a, -beyond)));
}

template <bool from_signed>
u64 clamp_integer(u64 a, s64 lowest, u64 highest) {
  if (from_signed && static_cast<s64>(a) < 0) return std::max(static_cast<s64>(a), lowest);
  return std::min(a, highest);
}

/// Extends an 8- or 16-bit value to 32 bits, whatever the rest of its register holds.
Operand normalise(Decoder& decoder, Operand value, Type type) {
  if (type.bytes >= 4) return value;
  if (type.bytes == 2) {
    return decoder.prepare(
        type.is_signed() ? vectorised<cast<s32, s16>>() : vectorised<cast<u32, u16>>(), {value});
  }
  return decoder.prepare(type.is_signed() ? vectorised<cast<s32, std::int8_t>>()
                                          : vectorised<cast<u32, std::uint8_t>>(),
                         {value});
}

Operand resize(Decoder& decoder, Operand value, bool wide, bool is_signed) {
  if (value.wide == wide) return value;
  return decoder.prepare(wide ? widen(is_signed) : narrow(), {value});
}

Operand integer_to_integer(Decoder& decoder, Operand value, Type to, Type from) {
  if (decoder.take("sat")) {
    const u64 highest = ~u64{0} >> (64 - (8 * to.bytes) + (to.is_signed() ? 1 : 0));
    value = decoder.prepare(
        from.is_signed() ? scalar<clamp_integer<true>>() : scalar<clamp_integer<false>>(),
        {resize(decoder, value, true, from.is_signed()),
         decoder.constant(to.is_signed() ? ~highest : 0, true), decoder.constant(highest, true)});
  }
  return normalise(decoder, resize(decoder, value, to.is_wide(), from.is_signed()), to);
}

Operand rounded(Decoder& decoder, Operation operation, Operand value, int mode) {
  decoder.require(operation.run != nullptr, "with this type");
  Instruction& step =
      decoder.emit(operation.run, Unit::none, decoder.temporary(operation.wide_result), {value});
  round_as(mode, step);
  return step.results[0];
}

template <class To>
Operation integer_to(Type from) {
  from.bytes = std::max<std::uint8_t>(from.bytes, 4);
  return ByInteger{scalar<cast<To, u32>>(), vectorised<cast<To, s32>>(), scalar<cast<To, u64>>(),
                   scalar<cast<To, s64>>()}[from];
}

/// From a float or a double, by the width of `value`, to any floating-point type.
Operand float_to_float(Decoder& decoder, Operand value, Type to, int mode) {
  if (to.bytes == 4 && !to.paired)
    return value.wide ? rounded(decoder, scalar<to_single>(), value, mode) : value;
  if (!value.wide) value = decoder.prepare(vectorised<cast<double, float>>(), {value});
  return to.is_wide() ? value : rounded(decoder, to_half(to), value, mode);
}

Operand float_to_integer(Decoder& decoder, Operand value, Type to) {
  const Operation from_single =
      to.is_signed() ? scalar<to_integer<float, true>>() : scalar<to_integer<float, false>>();
  const Operation from_double =
      to.is_signed() ? scalar<to_integer<double, true>>() : scalar<to_integer<double, false>>();
  value = decoder.prepare(value.wide ? from_double : from_single,
                          {value, decoder.constant(8 * u64{to.bytes}, false)});
  decoder.take("sat");  // It always does.
  return normalise(decoder, resize(decoder, value, to.is_wide(), false), to);
}

Operand from_float(Decoder& decoder, Operand value, Type to, Type from, int mode) {
  const bool flushes = decoder.take("ftz");
  if (from.bytes == 2) {
    value = decoder.prepare(from_half(from), {value});
    value =
        decoder.prepare(scalar<canonicalised>(), {decoder.prepare(scalar<to_single>(), {value})});
  }
  if (flushes && !value.wide) value = decoder.prepare(flush_subnormal(), {value});
  const int whole = decoder.take_one_of({"rni", "rzi", "rmi", "rpi"});
  if (whole >= 0) {
    value = rounded(decoder, value.wide ? scalar<to_whole<double>>() : scalar<to_whole<float>>(),
                    value, whole);
  }
  if (!to.is_float()) return float_to_integer(decoder, value, to);

  if (flushes && value.wide && to.bytes == 4)
    value = rounded(decoder, scalar<to_single_ftz>(), value, mode);
  value = float_to_float(decoder, value, to, mode);
  if (to.bytes != 4) return value;
  if (flushes) value = decoder.prepare(flush_subnormal(), {value});
  return decoder.take("sat") ? decoder.prepare(saturate(), {value}) : value;
}

Operand convert(Decoder& decoder, Type to, Type from) {
  const int mode = to.is_float() ? decoder.take_one_of({"rn", "rz", "rm", "rp"}) : -1;
  const Operand source = decoder.source(1, from.is_wide());
  if (to.paired) {
    decoder.require(to.is_float() && from.is_float() && from.bytes == 4, "with these types");
    const Operand low = float_to_float(decoder, decoder.source(2, false), to, mode);
    return decoder.prepare(join_halves(), {low, float_to_float(decoder, source, to, mode)});
  }
  if (from.is_float()) return from_float(decoder, source, to, from, mode);
  const Operand value = normalise(decoder, source, from);
  if (!to.is_float()) return integer_to_integer(decoder, value, to, from);
  if (to.bytes == 4) return rounded(decoder, integer_to<float>(from), value, mode);
  return float_to_float(decoder, rounded(decoder, integer_to<double>(from), value, mode), to, mode);
}

}  // namespace

double half_value(u32 bits, bool is_bfloat) {
  const HalfFormat format(is_bfloat);
  const u32 size = bits & half_nan;
  const int exponent = std::max(static_cast<int>(size >> format.fraction_bits), 1);
  const u32 significand = size - (static_cast<u32>(exponent - 1) << format.fraction_bits);
  double value = std::ldexp(significand, exponent - format.bias - format.fraction_bits);
  if (size >= format.infinity()) value = size == format.infinity() ? HUGE_VAL : std::nan("");
  return (bits & half_sign) != 0 ? -value : value;
}

u32 half_bits(double value, bool is_bfloat) {
  const HalfFormat format(is_bfloat);
  if (std::isnan(value)) return half_nan;
  const u32 sign = std::signbit(value) ? half_sign : 0;
  if (std::isinf(value)) return sign | format.infinity();
  // Past the largest number, rounding decides between that and infinity: three quarters of the way.
  const double beyond = std::ldexp(2 - std::ldexp(0.25, -format.fraction_bits), format.bias);
  value = std::clamp(value, -beyond, beyond);
  const int exponent = value == 0 ? 1 - format.bias : std::max(std::ilogb(value), 1 - format.bias);
  const double significand =
      std::abs(std::nearbyint(std::ldexp(value, format.fraction_bits - exponent)));
  return sign | ((static_cast<u32>(exponent + format.bias - 1) << format.fraction_bits) +
                 static_cast<u32>(significand));
}

Operation from_half(Type type) {
  return type.kind == Type::bfloat ? scalar<from_half_bits<true>>()
                                   : scalar<from_half_bits<false>>();
}

Operation to_half(Type type) {
  return type.kind == Type::bfloat ? scalar<to_half_bits<true>>() : scalar<to_half_bits<false>>();
}

bool decode_conversion(Decoder& decoder) {
  if (decoder.opcode() != "cvt") return false;
  const Type to = decoder.take_type();
  const Type from = decoder.take_type();
  decoder.require(!from.paired && to.bytes <= 8 && from.bytes <= 8, "with these types");
  const Operand value = convert(decoder, to, from);
  const Unit unit = to.is_float() || from.is_float() ? Unit::special : Unit::none;
  decoder.deliver(value, decoder.result(0, value.wide, to.is_signed()), unit);
  return true;
}

}  // namespace sim::machine
