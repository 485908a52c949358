// Comparisons and selections: how a GPU chooses without a branch.
#include <cmath>

#include "sim/instructions/families.hpp"
#include "sim/instructions/floats.hpp"

namespace sim::machine {
namespace {

template <class T>
bool equal(T a, T b) {
  return a == b;
}
template <class T>
bool unequal(T a, T b) {
  return a != b;
}
template <class T>
bool less(T a, T b) {
  return a < b;
}
template <class T>
bool at_most(T a, T b) {
  return a <= b;
}
template <class T>
bool less_or_greater(T a, T b) {
  return (a < b) != (a > b);
}
template <class T>
bool unordered(T a, T b) {
  return std::isunordered(a, b);
}
template <class T>
T choose(T a, T b, u32 first) {
  const T mask = first != 0 ? ~T{0} : 0;
  return (a & mask) | (b & ~mask);
}
template <class T, bool (*holds)(T, T)>
bool fails(T a, T b) {
  return !holds(a, b);
}

template <class T>
bool is_of_class(T a, u32 wanted) {
  const int kind = std::fpclassify(a);
  // In the order of `decode_testp`. Zeros count as normal.
  const std::array answers = {std::isfinite(a),
                              kind == FP_INFINITE,
                              kind != FP_NAN,
                              kind == FP_NAN,
                              kind == FP_NORMAL || kind == FP_ZERO,
                              kind == FP_SUBNORMAL};
  return answers[wanted];
}

/// A comparison, as one of a few tests with its operands perhaps swapped.
struct Test {
  Operation operation;
  bool swapped = false;
};

Test integer_test(Decoder& decoder, Type type) {
  // `lo`, `ls`, `hi` and `hs` are other names for the four before them.
  const int which =
      decoder.take_one_of({"eq", "ne", "lt", "le", "gt", "ge", "lo", "ls", "hi", "hs"});
  if (which < 0) return {};
  if (which < 2) {
    type.kind = Type::bits;
    return {which == 0 ? ByInteger{vectorised<equal<u32>>(),
                                   {},
                                   vectorised<equal<u64>>(),
                                   {},
                                   vectorised<equal<u16>>()}[type]
                       : ByInteger{vectorised<unequal<u32>>(),
                                   {},
                                   vectorised<unequal<u64>>(),
                                   {},
                                   vectorised<unequal<u16>>()}[type]};
  }
  const bool swapped = (which - 2) % 4 >= 2;
  if (which % 2 == 0) {
    return {
        ByInteger{vectorised<less<u32>>(), vectorised<less<s32>>(), vectorised<less<u64>>(),
                  vectorised<less<s64>>(), vectorised<less<u16>>(), vectorised<less<s16>>()}[type],
        swapped};
  }
  return {
      ByInteger{vectorised<at_most<u32>>(), vectorised<at_most<s32>>(), vectorised<at_most<u64>>(),
                vectorised<at_most<s64>>(), scalar<at_most<u16>>(), scalar<at_most<s16>>()}[type],
      swapped};
}

template <auto function, class T>
Operation for_type() {
  if constexpr (sizeof(T) == 4) {
    return vectorised<function>();
  } else {
    return scalar<function>();
  }
}

// With a `u`, a comparison also holds if either side is NaN: it is the opposite one failing.
template <class T>
Test float_test(Decoder& decoder) {
  if (decoder.take("eq")) return {for_type<equal<T>, T>()};
  if (decoder.take("neu")) return {for_type<unequal<T>, T>()};
  if (decoder.take("ne")) return {scalar<less_or_greater<T>>()};
  if (decoder.take("equ")) return {scalar<fails<T, less_or_greater<T>>>()};
  if (decoder.take("nan")) return {for_type<unordered<T>, T>()};
  if (decoder.take("num")) return {for_type<fails<T, unordered<T>>, T>()};
  const int which = decoder.take_one_of({"lt", "gt", "le", "ge", "geu", "leu", "gtu", "ltu"});
  if (which < 0) return {};
  const std::array tests = {for_type<less<T>, T>(), for_type<at_most<T>, T>(),
                            for_type<fails<T, less<T>>, T>(), for_type<fails<T, at_most<T>>, T>()};
  return {tests[which / 2], which % 2 == 1};
}

/// Compares operands 1 and 2. For a pair of halves there are two answers, the low half's first.
std::array<Operand, 2> compare(Decoder& decoder, Type type) {
  const bool flushes = type.is_float() && type.bytes == 4 && !type.paired && decoder.take("ftz");
  const bool is_half = type.is_float() && (type.bytes == 2 || type.paired);
  Test test;
  if (!type.is_float()) {
    test = integer_test(decoder, type);
  } else {
    test = is_half || type.is_wide() ? float_test<double>(decoder) : float_test<float>(decoder);
  }
  std::array<Operand, 2> answers;
  for (int half = 0; half < (type.paired ? 2 : 1); ++half) {
    std::array sides = {decoder.source(1, type.is_wide()), decoder.source(2, type.is_wide())};
    for (Operand& side : sides) {
      if (flushes) side = decoder.prepare(flush_subnormal(), {side});
      if (is_half) side = decoder.prepare(from_half(type), {half_of(decoder, side, half)});
    }
    if (test.swapped) std::swap(sides[0], sides[1]);
    answers[half] = decoder.prepare(test.operation, {sides[0], sides[1]});
  }
  return answers;
}

/// `setp.lt.and p, a, b, c` sets p to (a < b) and c.
void combine(Decoder& decoder, std::span<Operand> answers) {
  const int how = decoder.take_one_of({"and", "or", "xor"});
  decoder.require(decoder.operand_count() == (how < 0 ? 3 : 4), "with these operands");
  for (Operand& answer : answers) {
    if (how >= 0) answer = decoder.prepare(logic(how, false), {answer, decoder.source(3, false)});
  }
}

void decode_setp(Decoder& decoder) {
  const Type type = decoder.take_type();
  const std::span<const Term> results = decoder.operand(0).terms;
  decoder.require(results.size() <= 2);
  std::array answers = compare(decoder, type);
  // In `setp p|q`, q is the opposite of p.
  if (results.size() == 2 && !type.paired)
    answers[1] = decoder.prepare(logical_not(), {answers[0]});
  combine(decoder, std::span(answers).first(results.size()));
  if (results.size() == 2) {
    decoder.emit(copy(false).run, Unit::none, decoder.result(results[1], false), {answers[1]});
  }
  decoder.deliver(answers[0], decoder.result(results[0], false), Unit::integer);
}

void decode_set(Decoder& decoder) {
  const Type result = decoder.take_type();
  const Type type = decoder.take_type();
  decoder.require(result.bytes <= 4, "with this type");
  u32 yes = result.is_float() ? to_bits(1.0F) : UINT32_MAX;
  if (result.is_float() && (result.bytes == 2 || result.paired))
    yes = half_bits(1, result.kind == Type::bfloat);
  std::array both = compare(decoder, type);
  const std::span answers = std::span(both).first(type.paired ? 2 : 1);
  combine(decoder, answers);
  for (Operand& answer : answers) {
    answer = decoder.prepare(select(false),
                             {decoder.constant(yes, false), decoder.constant(0, false), answer});
  }
  const Operand value = type.paired ? decoder.prepare(join_halves(), {both[0], both[1]}) : both[0];
  decoder.deliver(value, decoder.result(0, false), Unit::integer);
}

void decode_slct(Decoder& decoder) {
  const bool wide = decoder.take_type().is_wide();
  const bool by_float = decoder.take_type().is_float();
  Operand sign = decoder.source(3, false);
  if (by_float && decoder.take("ftz")) sign = decoder.prepare(flush_subnormal(), {sign});
  const Operand first =
      decoder.prepare(by_float ? vectorised<at_most<float>>() : vectorised<at_most<s32>>(),
                      {decoder.constant(0, false), sign});
  decoder.emit(select(wide).run, Unit::integer, decoder.result(0, wide),
               {decoder.source(1, wide), decoder.source(2, wide), first});
}

void decode_testp(Decoder& decoder) {
  const int wanted =
      decoder.take_one_of({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  decoder.require(wanted >= 0 && decoder.peek_type().bytes >= 4);
  const bool wide = decoder.take_type().is_wide();
  decoder.emit((wide ? scalar<is_of_class<double>>() : scalar<is_of_class<float>>()).run,
               Unit::integer, decoder.result(0, false),
               {decoder.source(1, wide), decoder.constant(wanted, false)});
}

}  // namespace

Operation select(bool wide) { return wide ? vectorised<choose<u64>>() : vectorised<choose<u32>>(); }

bool decode_comparison(Decoder& decoder) {
  if (decoder.opcode() == "setp") {
    decode_setp(decoder);
  } else if (decoder.opcode() == "selp") {
    decoder.compute(select(decoder.take_type().is_wide()), Unit::integer);
  } else if (decoder.opcode() == "set") {
    decode_set(decoder);
  } else if (decoder.opcode() == "slct") {
    decode_slct(decoder);
  } else if (decoder.opcode() == "testp") {
    decode_testp(decoder);
  } else {
    return false;
  }
  return true;
}

}  // namespace sim::machine
