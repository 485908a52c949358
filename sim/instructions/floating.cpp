// Floating-point arithmetic. An operation is written once, for a float or a double; `.ftz`, `.sat`
// and the 16-bit types become steps before and after it, and a rounding mode is the host's own.
#include <cfenv>
#include <cmath>
#include <limits>
#include <optional>

#include "sim/instructions/families.hpp"
#include "sim/instructions/floats.hpp"

namespace sim::machine {
namespace {

template <class T>
T add(T a, T b) {
  return canonical_nan(a + b, a, b);
}
template <class T>
T subtract(T a, T b) {
  return canonical_nan(a - b, a, b);
}
template <class T>
T multiply(T a, T b) {
  return canonical_nan(a * b, a, b);
}
template <class T>
T fused_multiply_add(T a, T b, T c) {
  return canonical_nan(std::fma(a, b, c), a, c, b);
}
template <class T>
T divide(T a, T b) {
  return canonical_nan(a / b, b, a);
}
template <class T>
T reciprocal(T a) {
  return canonical_nan(1 / a, a);
}
template <class T>
T square_root(T a) {
  return canonical_nan(std::sqrt(a), a);
}
template <class T>
T absolute(T a) {
  return canonical_nan(std::abs(a), a);
}
template <class T>
T negate(T a) {
  return canonical_nan(-a, a);
}
template <class T>
T copy_sign(T sign, T a) {
  return std::copysign(a, sign);
}

float multiply_ftz(float a, float b) { return flush_if_tiny(multiply(a, b), 2 * a * b); }
float divide_ftz(float a, float b) { return flush_if_tiny(divide(a, b), 2 * a / b); }
float fused_multiply_add_ftz(float a, float b, float c) {
  return flush_if_tiny(fused_multiply_add(a, b, c), std::fma(2 * a, b, 2 * c));
}

template <class T, T (*function)(T, T)>
T keeping_nan(T a, T b) {
  return std::isunordered(a, b) ? canonical_nan(a + b, a, b) : function(a, b);
}

// The card approximates these to within a stated error. Here they are nearly exact.
template <class T>
T inverse_root(T a) {
  return canonical_nan(static_cast<T>(1 / std::sqrt(double{a})), a);
}
template <class T>
T power_of_two(T a) {
  return canonical_nan(static_cast<T>(std::exp2(double{a})), a);
}
template <class T>
T hyperbolic_tangent(T a) {
  return canonical_nan(static_cast<T>(std::tanh(double{a})), a);
}
float logarithm(float a) { return canonical_nan(static_cast<float>(std::log2(double{a}))); }
float sine(float a) { return canonical_nan(static_cast<float>(std::sin(double{a}))); }
float cosine(float a) { return canonical_nan(static_cast<float>(std::cos(double{a}))); }

template <class T>
T clamp_to_unit(T a) {
  return a > 0 ? std::min(a, T{1}) : 0;
}
double clamp_below(double a) { return a <= 0 ? 0 : a; }

void run_rounded(Warp& warp, const Instruction& instruction, Lanes lanes) {
  constexpr std::array modes = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  std::fesetround(modes[instruction.variant]);
  instruction.inner(warp, instruction, lanes);
  std::fesetround(FE_TONEAREST);
}

struct Form {
  std::string_view opcode;
  Operation single;
  Operation twice;  ///< Also for the 16-bit types, which are computed as doubles.
  Unit unit = Unit::single;
};

Form form_named(std::string_view opcode) {
  static const Form forms[] = {
      {"add", vectorised<add<float>>(), vectorised<add<double>>()},
      {"sub", vectorised<subtract<float>>(), vectorised<subtract<double>>()},
      {"mul", vectorised<multiply<float>>(), vectorised<multiply<double>>()},
      {"fma", vectorised<fused_multiply_add<float>>(), vectorised<fused_multiply_add<double>>()},
      {"min", vectorised<float_minimum<float>>(), scalar<float_minimum<double>>(), Unit::integer},
      {"max", vectorised<float_maximum<float>>(), scalar<float_maximum<double>>(), Unit::integer},
      {"min.NaN", scalar<keeping_nan<float, float_minimum>>(),
       scalar<keeping_nan<double, float_minimum>>(), Unit::integer},
      {"max.NaN", scalar<keeping_nan<float, float_maximum>>(),
       scalar<keeping_nan<double, float_maximum>>(), Unit::integer},
      {"abs", vectorised<absolute<float>>(), scalar<absolute<double>>(), Unit::none},
      {"neg", vectorised<negate<float>>(), scalar<negate<double>>(), Unit::none},
      {"copysign", scalar<copy_sign<float>>(), scalar<copy_sign<double>>(), Unit::integer},
      {"div", vectorised<divide<float>>(), vectorised<divide<double>>(), Unit::divide},
      {"rcp", vectorised<reciprocal<float>>(), scalar<reciprocal<double>>(), Unit::divide},
      {"sqrt", vectorised<square_root<float>>(), scalar<square_root<double>>(), Unit::divide},
      {"rsqrt", scalar<inverse_root<float>>(), scalar<inverse_root<double>>(), Unit::special},
      {"ex2", scalar<power_of_two<float>>(), scalar<power_of_two<double>>(), Unit::special},
      {"tanh", scalar<hyperbolic_tangent<float>>(), scalar<hyperbolic_tangent<double>>(),
       Unit::special},
      {"lg2", scalar<logarithm>(), {}, Unit::special},
      {"sin", scalar<sine>(), {}, Unit::special},
      {"cos", scalar<cosine>(), {}, Unit::special},
  };

  for (const Form& form : forms) {
    if (form.opcode == opcode) return form;
  }
  return {};
}

Form form_of(Decoder& decoder) {
  if (decoder.is_one_of({"min", "max"}) && decoder.take("NaN")) {
    return form_named(decoder.opcode() == "min" ? "min.NaN" : "max.NaN");
  }
  return form_named(decoder.opcode() == "mad" ? "fma" : decoder.opcode());
}

using Sources = std::array<Operand, 3>;

Operand flip_sign(Decoder& decoder, Operand value, Type type) {
  const u64 signs = (u64{1} << (8 * type.bytes - 1)) | (type.paired ? 0x8000 : 0);
  return decoder.prepare(logic(2, type.is_wide()),
                         {value, decoder.constant(signs, type.is_wide())});
}

/// In place of a fused product, or its negation, only the factors are kept.
void keep_factors(Decoder& decoder, FusedProduct& product, Type type) {
  decoder.take("ftz");
  if (const FusedProduct* negated =
          decoder.opcode() == "neg" ? decoder.fused_product(1) : nullptr) {
    product.factors = {flip_sign(decoder, negated->factors[0], type), negated->factors[1]};
    return;
  }
  for (const std::size_t index : {0, 1}) {
    product.factors[index] =
        decoder.prepare(copy(type.is_wide()), {decoder.source(index + 1, type.is_wide())});
  }
}

/// The sources of a sum or difference as those of a multiply-add, if one of them is such a product.
std::optional<Sources> fused_sources(Decoder& decoder, Type type) {
  if (!decoder.is_one_of({"add", "sub"})) return std::nullopt;
  const std::size_t side = decoder.fused_product(1) != nullptr ? 1 : 2;
  const FusedProduct* product = decoder.fused_product(side);
  if (product == nullptr) return std::nullopt;
  Sources sources = {product->factors[0], product->factors[1],
                     decoder.source(3 - side, type.is_wide())};
  if (decoder.opcode() == "sub") {
    Operand& subtracted = sources[side == 1 ? 2 : 0];
    subtracted = flip_sign(decoder, subtracted, type);
  }
  return sources;
}

Sources plain_sources(Decoder& decoder, const Form& form, Type type) {
  decoder.require(decoder.operand_count() == form.single.arity + 1U, "with these operands");
  Sources sources;
  for (std::size_t index = 0; index < form.single.arity; ++index) {
    sources[index] = decoder.source(index + 1, type.is_wide());
  }
  return sources;
}

void decode_single_or_double(Decoder& decoder, const Form& form, const Sources& sources,
                             bool wide) {
  const int rounding = decoder.take_one_of({"rn", "rz", "rm", "rp"});
  const bool is_approximate = decoder.take_one_of({"approx", "full"}) >= 0;
  const bool flushes = decoder.take("ftz") && !wide;
  const bool saturates = !wide && decoder.take("sat");
  Operation operation = wide ? form.twice : form.single;
  if (flushes && form.opcode == "mul") operation = vectorised<multiply_ftz>();
  if (flushes && form.opcode == "div") operation = vectorised<divide_ftz>();
  if (flushes && form.opcode == "fma") operation = vectorised<fused_multiply_add_ftz>();
  decoder.require(operation.run != nullptr, "with this type");

  Instruction instruction;
  instruction.run = operation.run;
  instruction.unit = wide && form.unit == Unit::single ? Unit::double_precision : form.unit;
  if (is_approximate) instruction.unit = Unit::special;
  for (std::size_t index = 0; index < operation.arity; ++index) {
    const Operand source = sources[index];
    instruction.sources[index] = flushes ? decoder.prepare(flush_subnormal(), {source}) : source;
  }
  const Operand result = instruction.results[0] = decoder.result(0, wide);
  round_as(rounding, decoder.emit(instruction));
  if (flushes) decoder.emit(flush_subnormal().run, Unit::none, result, {result});
  if (saturates) decoder.emit(saturate().run, Unit::none, result, {result});
}

void decode_half(Decoder& decoder, const Form& form, const Sources& sources, Type type) {
  decoder.take_one_of({"rn", "approx"});
  const int limit = decoder.take_one_of({"sat", "relu"});

  std::array<Operand, 2> halves;
  for (int half = 0; half < (type.paired ? 2 : 1); ++half) {
    std::array<Operand, 3> in;
    for (std::size_t index = 0; index < form.twice.arity; ++index) {
      in[index] = decoder.prepare(from_half(type), {half_of(decoder, sources[index], half)});
    }
    Operand value = decoder.prepare(form.twice, {in[0], in[1], in[2]});
    if (limit >= 0) {
      value = decoder.prepare(limit == 0 ? scalar<clamp_to_unit<double>>() : scalar<clamp_below>(),
                              {value});
    }
    halves[half] = decoder.prepare(to_half(type), {value});
  }
  decoder.emit(join_halves().run, form.unit, decoder.result(0, false), {halves[0], halves[1]});
}

}  // namespace

Operation flush_subnormal() { return vectorised<flushed>(); }
Operation saturate() { return vectorised<clamp_to_unit<float>>(); }

void round_as(int mode, Instruction& instruction) {
  if (mode <= 0) return;
  instruction.inner = std::exchange(instruction.run, run_rounded);
  instruction.variant = mode;
}

bool decode_floating(Decoder& decoder) {
  Form form = form_of(decoder);
  if (form.opcode.empty()) return false;
  const Type type = decoder.take_type();
  decoder.require(type.is_float(), "with this type");
  if (FusedProduct* product = decoder.fused_product(0)) {
    keep_factors(decoder, *product, type);
    return true;
  }
  const std::optional<Sources> fused = fused_sources(decoder, type);
  const Sources sources = fused ? *fused : plain_sources(decoder, form, type);
  if (fused) form = form_named("fma");
  if (type.bytes == 2 || type.paired) {
    decode_half(decoder, form, sources, type);
  } else {
    decode_single_or_double(decoder, form, sources, type.is_wide());
  }
  return true;
}

}  // namespace sim::machine
