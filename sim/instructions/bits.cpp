// Logic, shifts and bit fields.
#include <algorithm>
#include <bit>

#include "sim/instructions/each_lane.hpp"
#include "sim/instructions/families.hpp"

namespace sim::machine {
namespace {

template <class T>
constexpr u32 width = 8 * sizeof(T);

template <class T>
T both(T a, T b) {
  return a & b;
}
template <class T>
T either(T a, T b) {
  return a | b;
}
template <class T>
T differ(T a, T b) {
  return a ^ b;
}
template <class T>
T invert(T a) {
  return ~a;
}
template <class T>
BitsOf<T> is_zero(T a) {
  return a == 0 ? 1 : 0;
}

/// `lop3`: bit 4a + 2b + c of the table is the answer for the bits a, b and c.
u32 look_up(u32 a, u32 b, u32 c, u32 table) {
  u32 result = 0;
  for (u32 entry = 0; entry < 8; ++entry) {
    const u32 where =
        ((entry & 4) != 0 ? a : ~a) & ((entry & 2) != 0 ? b : ~b) & ((entry & 1) != 0 ? c : ~c);
    result |= where & (0 - ((table >> entry) & 1));
  }
  return result;
}

// Unlike in C++, a shift by the width or more is defined: it shifts everything out.
template <class T>
T shift_left(T a, u32 by) {
  return (a << (by % width<T>)) & (by < width<T> ? ~T{0} : 0);
}
template <class T>
T shift_right(T a, u32 by) {
  if constexpr (std::is_signed_v<T>)
    return static_cast<T>(a >> (by < width<T> ? by : width<T> - 1));
  return static_cast<T>((a >> (by % width<T>)) & (by < width<T> ? ~T{0} : 0));
}

template <bool left, bool clamps>
u32 funnel_shift(u32 low, u32 high, u32 by) {
  const u64 pair = (u64{high} << 32) | low;
  by = clamps ? std::min(by, 32U) : by % 32;
  return static_cast<u32>(left ? (pair << by) >> 32 : pair >> by);
}

template <class T>
u32 count_ones(T a) {
  return std::popcount(a);
}
template <class T>
u32 leading_zeros(T a) {
  return std::countl_zero(a);
}
template <class T>
T reverse(T a) {
  T result = 0;
  for (u32 bit = 0; bit < width<T>; ++bit) result = (result << 1) | ((a >> bit) & 1);
  return result;
}

/// `bfind`: the highest bit that differs from the sign, or the shift that would bring it to the
/// top.
template <class T, bool as_shift>
u32 find_top(T a) {
  const BitsOf<T> bits =
      std::is_signed_v<T> && to_bits(a) >> (width<T> - 1) != 0 ? ~to_bits(a) : to_bits(a);
  if (bits == 0) return UINT32_MAX;
  return as_shift ? leading_zeros(bits) : width<T> - 1 - leading_zeros(bits);
}

/// `fns`: the position of the `nth` set bit, counting up or down from `base`.
u32 find_nth(u32 mask, u32 base, s32 nth) {
  if (nth == 0) return base < 32 && ((mask >> base) & 1) != 0 ? base : UINT32_MAX;
  const s32 step = nth > 0 ? 1 : -1;
  for (u32 position = base; position < 32; position += step) {
    if (((mask >> position) & 1) != 0) nth -= step;
    if (nth == 0) return position;
  }
  return UINT32_MAX;
}

template <class T>
T low_bits(u32 count) {
  return ~shift_left<T>(~T{0}, count);
}

template <class T>
BitsOf<T> extract(T a, u32 position, u32 length) {
  position %= 256;
  length %= 256;
  if (length == 0) return 0;
  const BitsOf<T> field = to_bits(shift_right(a, position));
  const u32 spare = width<T> - std::min(length, width<T>);
  return to_bits(shift_right(static_cast<T>(field << spare), spare));
}

template <class T>
T insert(T field, T into, u32 position, u32 length) {
  const T mask = shift_left(low_bits<T>(length % 256), position % 256);
  return (into & ~mask) | (shift_left(field, position % 256) & mask);
}

template <bool clamps>
u32 bit_mask(u32 position, u32 length) {
  return shift_left(low_bits<u32>(clamps ? length : length % 32),
                    clamps ? position : position % 32);
}

template <class T, bool clamps>
u32 extend(T a, u32 length) {
  return extract(a, 0, clamps ? std::min(length, 32U) : length % 32);
}

/// `prmt`: each digit of the selector picks a byte, or with its top bit set that byte's sign.
u32 permute(u32 a, u32 b, u32 selector) {
  u32 result = 0;
#pragma GCC unroll 4
  for (int index = 0; index < 4; ++index) {
    const u32 digit = selector >> (4 * index);
    const u32 byte = (((digit & 4) != 0 ? b : a) >> (8 * (digit & 3))) & 0xff;
    result |= ((digit & 8) != 0 ? (byte >> 7) * 0xff : byte) << (8 * index);
  }
  return result;
}

Operation shift(Decoder& decoder, Type type) {
  if (decoder.opcode() == "shl") {
    return by_width(type, vectorised<shift_left<u32>>(), vectorised<shift_left<u64>>());
  }
  if (decoder.opcode() == "shr") {
    return ByInteger{vectorised<shift_right<u32>>(), vectorised<shift_right<s32>>(),
                     vectorised<shift_right<u64>>(), scalar<shift_right<s64>>(),
                     scalar<shift_right<u16>>(),     scalar<shift_right<s16>>()}[type];
  }
  const bool left = decoder.take_one_of({"r", "l"}) == 1;
  if (decoder.take_one_of({"wrap", "clamp"}) == 1) {
    return left ? scalar<funnel_shift<true, true>>() : scalar<funnel_shift<false, true>>();
  }
  return left ? vectorised<funnel_shift<true, false>>() : vectorised<funnel_shift<false, false>>();
}

Operation logical(Decoder& decoder, Type type) {
  const std::string_view opcode = decoder.opcode();
  if (opcode == "not" && type.kind == Type::predicate) return logical_not();
  if (opcode == "not") return by_width(type, vectorised<invert<u32>>(), vectorised<invert<u64>>());
  if (opcode == "cnot") {
    return ByInteger{logical_not(), {}, scalar<is_zero<u64>>(), {}, scalar<is_zero<u16>>()}[type];
  }
  if (opcode == "lop3") return scalar<look_up>();
  if (opcode == "xor") return logic(2, type.is_wide());
  return logic(opcode == "and" ? 0 : 1, type.is_wide());
}

Operation search(Decoder& decoder, Type type) {
  const std::string_view opcode = decoder.opcode();
  if (opcode == "popc") return by_width(type, scalar<count_ones<u32>>(), scalar<count_ones<u64>>());
  if (opcode == "clz")
    return by_width(type, scalar<leading_zeros<u32>>(), scalar<leading_zeros<u64>>());
  if (opcode == "brev") return by_width(type, scalar<reverse<u32>>(), scalar<reverse<u64>>());
  if (opcode == "fns") return scalar<find_nth>();
  if (decoder.take("shiftamt")) {
    return ByInteger{scalar<find_top<u32, true>>(), scalar<find_top<s32, true>>(),
                     scalar<find_top<u64, true>>(), scalar<find_top<s64, true>>()}[type];
  }
  return ByInteger{scalar<find_top<u32, false>>(), scalar<find_top<s32, false>>(),
                   scalar<find_top<u64, false>>(), scalar<find_top<s64, false>>()}[type];
}

Operation field(Decoder& decoder, Type type) {
  const std::string_view opcode = decoder.opcode();
  if (opcode == "prmt") return vectorised<permute>();
  if (opcode == "bfi") return by_width(type, scalar<insert<u32>>(), scalar<insert<u64>>());
  if (opcode == "bfe") {
    return ByInteger{scalar<extract<u32>>(), scalar<extract<s32>>(), scalar<extract<u64>>(),
                     scalar<extract<s64>>()}[type];
  }
  const bool clamps = decoder.take_one_of({"wrap", "clamp"}) == 1;
  if (opcode == "bmsk") return clamps ? scalar<bit_mask<true>>() : scalar<bit_mask<false>>();
  if (clamps) return ByInteger{scalar<extend<u32, true>>(), scalar<extend<s32, true>>()}[type];
  return ByInteger{scalar<extend<u32, false>>(), scalar<extend<s32, false>>()}[type];
}

}  // namespace

Operation logical_not() { return vectorised<is_zero<u32>>(); }

Operation logic(int which, bool wide) {
  if (which == 0) return wide ? vectorised<both<u64>>() : vectorised<both<u32>>();
  if (which == 1) return wide ? vectorised<either<u64>>() : vectorised<either<u32>>();
  return wide ? vectorised<differ<u64>>() : vectorised<differ<u32>>();
}

bool decode_bits(Decoder& decoder) {
  if (decoder.is_one_of({"and", "or", "xor", "not", "cnot", "lop3"})) {
    decoder.compute(logical(decoder, decoder.take_type()), Unit::integer);
  } else if (decoder.is_one_of({"shl", "shr", "shf"})) {
    decoder.compute(shift(decoder, decoder.take_type()), Unit::integer);
  } else if (decoder.is_one_of({"popc", "clz", "brev", "bfind", "fns"})) {
    decoder.compute(search(decoder, decoder.take_type()), Unit::special);
  } else if (decoder.is_one_of({"prmt", "bfi", "bfe", "bmsk", "szext"})) {
    decoder.compute(field(decoder, decoder.take_type()), Unit::integer);
  } else {
    return false;
  }
  return true;
}

}  // namespace sim::machine
